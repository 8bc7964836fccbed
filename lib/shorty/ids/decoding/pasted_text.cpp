#include "shorty/ids/decoding/pasted_text.h"

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/json/json.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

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
  while (remove_wrapper(text)) {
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
    fail(ErrorCode::invalid, "the JSON object has no field {}; name the ID's with --field",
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

std::string_view id_in_url(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  // A post's picture is at .../status/ID/photo/1, which ends in a number that is no ID.
  for (const std::string_view marker : {"/status/", "/statuses/"}) {
    const std::size_t at = url.find(marker);
    if (at == std::string_view::npos) continue;
    std::string_view rest = url.substr(at + marker.size());
    if (const std::string_view id = take_until(rest, '/'); is_digits(id)) return id;
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  return url.substr(url.rfind('/') + 1);
}

}  // namespace

std::string unwrap_id(std::string_view text, std::string_view field) {
  text = trim_unicode(text);
  const bool is_object = text.starts_with('{') && trim(text.substr(1)).starts_with('"');
  const std::string member = is_object ? json_field(text, field) : std::string();
  text = without_wrappers(is_object ? member : text);
  return std::string(is_url(text) ? id_in_url(text) : text);
}

}  // namespace shorty
