#include "shorty/links/search/searched_text.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

constexpr std::string_view kPunycodeMark = "xn--";
constexpr std::size_t kEscapeBytes = 3;

/// Removes the escapes of one space or non-ASCII character from the start of `text`, and returns
/// that character. Empty if there is none.
std::string take_escaped_character(std::string_view& text) {
  std::string bytes;
  for (std::string_view rest = text;
       bytes.size() < 4 && rest.starts_with('%') && rest.size() >= kEscapeBytes;
       rest.remove_prefix(kEscapeBytes)) {
    const auto byte = parse_unsigned(rest.substr(1, 2), 16);
    if (!byte) break;
    bytes += static_cast<char>(*byte);
  }
  if (bytes.empty()) return {};
  std::string_view unread = bytes;
  const char32_t c = take_code_point(unread);
  if (c == kInvalidCodePoint || (c < 0x80 && c != ' ')) return {};
  bytes.resize(bytes.size() - unread.size());
  text.remove_prefix(bytes.size() * kEscapeBytes);
  return bytes;
}

bool is_label_character(char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; }

}  // namespace

std::string as_typed(std::string_view url) {
  std::string typed;
  typed.reserve(url.size());
  while (!url.empty()) {
    if (const std::string character = take_escaped_character(url); !character.empty()) {
      typed += character;
      continue;
    }
    const auto* label_end = std::find_if_not(url.begin(), url.end(), is_label_character);
    const std::string_view label(url.begin(), std::max(label_end, url.begin() + 1));
    const bool is_encoded =
        equal_ignoring_case(label.substr(0, kPunycodeMark.size()), kPunycodeMark);
    const auto decoded = is_encoded ? label_to_unicode(label) : std::nullopt;
    typed += decoded ? *decoded : label;
    url.remove_prefix(label.size());
  }
  return typed;
}

void SearchedText::add_words(std::string_view words) {
  if (words.empty()) return;
  const std::size_t start = lines_.size();
  if (is_ascii(words)) {
    lines_ += words;
    std::transform(words.begin(), words.end(), &lines_[start], [](char c) { return to_lower(c); });
  } else {
    lines_ += fold_case(words);
  }
  lines_ += '\n';
}

void SearchedText::add_urls(std::string_view urls) {
  const std::size_t start = lines_.size();
  add_words(urls);
  if (!contains(urls, '%') && !contains_long(lines().substr(start), kPunycodeMark)) return;
  if (const std::string typed = as_typed(urls); typed != urls) add_words(typed);
}

void SearchedText::add_link(const Link& link, bool for_editor) {
  for (const std::string* words : {&link.title, &link.alias, &link.generated_key})
    add_words(*words);
  for (const std::string& alias : link.other_aliases) add_words(alias);
  for (const std::string& tag : link.tags) add_words(tag);
  if (link.is_protected() && !for_editor) return;
  add_urls(link.target);
  add_urls(link.path_template);
  for (const Rule& rule : link.rules.rules()) {
    if (for_editor || !rule.is_secret()) add_urls(rule.target);
  }
}

bool SearchedText::holds(std::string_view folded_part) const {
  return contains_long(lines_, folded_part) && !contains(folded_part, '\n');
}

}  // namespace shorty
