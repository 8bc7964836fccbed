#include "shorty/links/text/html_tag.h"

#include <algorithm>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

std::string_view take_start(std::string_view& text, std::size_t size) {
  const std::string_view start = text.substr(0, size);
  text.remove_prefix(start.size());
  return start;
}

void skip_html_space(std::string_view& text) {
  take_start(text, text.find_first_not_of(" \t\r\n"));
}

std::string_view take_html_name(std::string_view& text) {
  const auto* end = std::find_if(text.begin(), text.end(), [](char c) {
    return !is_letter(c) && !is_digit(c) && !contains("-_:.@", c);
  });
  return take_start(text, static_cast<std::size_t>(end - text.begin()));
}

std::string_view take_attribute_value(std::string_view& text) {
  if (!text.starts_with('"') && !text.starts_with('\''))
    return take_start(text, text.find_first_of(" \t\r\n<>"));
  const char quote_mark = take_start(text, 1).front();
  return take_until(text, quote_mark);
}

}  // namespace

HtmlTag read_html_tag(std::string_view text) {
  std::string_view rest = text.substr(1);
  HtmlTag tag{.is_closing = rest.starts_with('/')};
  if (tag.is_closing) rest.remove_prefix(1);
  const std::string_view name = take_html_name(rest);
  while (!name.empty() && is_letter(name.front()) && tag.name.empty()) {
    skip_html_space(rest);
    if (rest.starts_with("/>")) rest.remove_prefix(1);
    if (rest.starts_with('>')) {
      rest.remove_prefix(1);
      tag.name = to_lower(name);
    } else if (const std::string_view attribute = take_html_name(rest); attribute.empty()) {
      break;
    } else if (skip_html_space(rest); rest.starts_with('=')) {
      rest.remove_prefix(1);
      skip_html_space(rest);
      const std::string_view value = take_attribute_value(rest);
      if (equal_ignoring_case(attribute, "href")) tag.href = trim(value);
    }
  }
  tag.size = text.size() - rest.size();
  return tag;
}

}  // namespace shorty
