#include "shorty/ids/decoding/pasted_text.h"

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/json/json.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/ids/decoding/site_urls.h"

namespace shorty {
namespace {

struct Wrapper {
  std::string_view open;
  std::string_view close;
};

// Besides quotes and brackets: Discord's mentions, and the ways a spreadsheet marks text.
constexpr std::array<Wrapper, 20> kWrappers{
    {{"", ","},     {"", ";"},  {"\"", "\""}, {"'", "'"},        {"`", "`"},
     {"“", "”"},    {"‘", "’"}, {"<@!", ">"}, {"<@&", ">"},      {"<@", ">"},
     {"<#", ">"},   {"<", ">"}, {"(", ")"},   {"[", "]"},        {"{", "}"},
     {"=\"", "\""}, {"'", ""},  {"+", ""},    {"urn:uuid:", ""}, {"URN:UUID:", ""}}};

bool remove_wrapper(std::string_view& text) {
  for (const Wrapper& wrapper : kWrappers) {
    const std::size_t size = wrapper.open.size() + wrapper.close.size();
    if (text.size() >= size && text.starts_with(wrapper.open) && text.ends_with(wrapper.close)) {
      text = trim_unicode(text.substr(wrapper.open.size(), text.size() - size));
      return true;
    }
  }
  return false;
}

std::string_view without_wrappers(std::string_view text) {
  text = trim_unicode(text);
  // Each layer costs a pass over the text.
  constexpr int kMostLayers = 16;
  for (int layer = 0; layer < kMostLayers && remove_wrapper(text); ++layer) {
  }
  return text;
}

/// A name may itself hold dots, as in flattened logs; a number picks an element of an array.
const Json* find_path(const Json& json, std::string_view path) {
  if (const Json* member = json.find(path)) return member;
  for (const Json& child : json.children) {
    const std::string name =
        json.kind == Json::Kind::array ? std::to_string(&child - json.children.data()) : child.name;
    if (path == name) return &child;
    if (!path.starts_with(name + '.')) continue;
    if (const Json* found = find_path(child, path.substr(name.size() + 1))) return found;
  }
  return nullptr;
}

std::string json_field(std::string_view text, std::string_view field) {
  if (text.ends_with(',')) text.remove_suffix(1);
  const Json object = parse_json(text);
  const Json* value = find_path(object, field);
  if (value == nullptr) {
    fail(ErrorCode::invalid,
         "the JSON object has no field {}; name the ID's with --field, or use --scan",
         quote(field));
  }
  if (value->kind != Json::Kind::string && value->kind != Json::Kind::number) {
    fail(ErrorCode::invalid, "the field {} is neither a string nor a number", quote(field));
  }
  return value->text;
}

bool is_url(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return false;
  return contains(text, "://") || contains(text.substr(0, slash), '.');
}

/// Whether it is one URL and nothing else.
bool is_only_url(std::string_view text) {
  const std::string_view start = text.substr(0, text.find('/'));
  return text.find_first_of(" \t\"|") == std::string_view::npos &&
         start.find_first_of("=,;") == std::string_view::npos;
}

}  // namespace

UnwrappedId unwrap_id(std::string_view text, std::string_view field) {
  text = trim_unicode(text);
  const bool is_object = text.starts_with('{') && trim(text.substr(1)).starts_with('"');
  UnwrappedId pasted{.source = is_object ? json_field(text, field) : std::string(text)};
  const std::string_view source = pasted.source;
  std::string_view bare = without_wrappers(source);
  const auto before = [&](std::string_view part) {
    return source.substr(0,
                         part.empty() ? 0 : static_cast<std::size_t>(part.data() - source.data()));
  };
  if (is_url(bare)) {
    pasted.is_from_url = true;
    pasted.is_from_prose = !is_only_url(bare);
    pasted.hint = hint_of_url(bare);
    bare = id_in_url(bare, pasted.hint);
    pasted.is_shortcode =
        pasted.hint.layout == find_layout("instagram") && leads_to_shortcode(before(bare));
  } else {
    pasted.hint = hint_of_markup(before(bare));
  }
  pasted.text = bare;
  return pasted;
}

}  // namespace shorty
