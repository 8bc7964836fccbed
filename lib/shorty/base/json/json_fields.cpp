#include "shorty/base/json/json_fields.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

using Kind = Json::Kind;

[[noreturn]] void fail_type(std::string_view name, std::string_view expected) {
  throw Error(ErrorCode::invalid, fmt::format("{} must be {}", name, expected), std::string(name));
}

std::optional<std::string> text_of(const Json* value) {
  return value != nullptr ? std::optional(value->text) : std::nullopt;
}

}  // namespace

JsonFields::JsonFields(const Json& object) : object_(object) {
  if (object.kind != Kind::object) fail(ErrorCode::invalid, "expected a JSON object");
}

bool JsonFields::is_null(std::string_view name) const {
  const Json* value = object_.find(name);
  return value != nullptr && value->kind == Kind::null;
}

const Json* JsonFields::any(std::string_view name) {
  if (std::find(known_.begin(), known_.end(), name) == known_.end()) known_.push_back(name);
  const Json* value = object_.find(name);
  return value == nullptr || value->kind == Kind::null ? nullptr : value;
}

const Json* JsonFields::take(std::string_view name, std::string_view expected, Kind kind,
                             Kind other_kind) {
  const Json* value = any(name);
  if (value == nullptr) return nullptr;
  if (value->kind != kind && value->kind != other_kind) fail_type(name, expected);
  return value;
}

std::optional<std::string> JsonFields::string(std::string_view name) {
  return text_of(take(name, "a string", Kind::string));
}

std::optional<std::string> JsonFields::string_or_number(std::string_view name) {
  return text_of(take(name, "a string or a number", Kind::string, Kind::number));
}

std::optional<bool> JsonFields::boolean(std::string_view name) {
  const Json* value = take(name, "true or false", Kind::boolean);
  return value != nullptr ? std::optional(value->text == "true") : std::nullopt;
}

std::optional<std::int64_t> JsonFields::integer(std::string_view name) {
  const Json* value = take(name, "a whole number", Kind::number, Kind::string);
  if (value == nullptr) return std::nullopt;
  return for_field(name, [&] { return parse_integer(name, value->text, 0, INT64_MAX); });
}

std::optional<TimeInput> JsonFields::time(std::string_view name) {
  const auto text = string_or_number(name);
  if (!text) return std::nullopt;
  return for_field(name, [&] { return parse_time(*text, Zone::utc); });
}

std::optional<std::vector<std::string>> JsonFields::strings(std::string_view name) {
  const Json* value = take(name, "an array of strings", Kind::array);
  if (value == nullptr) return std::nullopt;
  std::vector<std::string> texts;
  for (const Json& element : value->children) {
    if (element.kind != Kind::string) fail_type(name, "an array of strings");
    texts.push_back(element.text);
  }
  return texts;
}

const std::vector<Json>& JsonFields::array(std::string_view name) {
  static const std::vector<Json> none;
  const Json* value = take(name, "an array", Kind::array);
  return value != nullptr ? value->children : none;
}

void JsonFields::refuse_others() const {
  for (const Json& member : object_.children) {
    if (std::find(known_.begin(), known_.end(), member.name) == known_.end()) {
      fail(ErrorCode::invalid, "unknown field {}; the fields are {}", quote(member.name),
           join({known_.begin(), known_.end()}, ", "));
    }
    if (object_.find(member.name) != &member) {
      fail(ErrorCode::invalid, "the field {} is given twice", quote(member.name));
    }
  }
}

}  // namespace shorty
