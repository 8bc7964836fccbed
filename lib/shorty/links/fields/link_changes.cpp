#include "shorty/links/fields/link_changes.h"

#include <fmt/format.h>

#include <variant>

#include "shorty/base/error.h"
#include "shorty/base/json/json_text.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

bool is_null(const LinkField& field, const FieldValue& value) {
  const auto* text = std::get_if<std::string>(&value);
  return std::holds_alternative<std::monostate>(value) ||
         (text != nullptr && text->empty() && field.is(LinkField::optional));
}

FieldValue stored_value(FieldType type, const std::string& text) {
  if (type == FieldType::text) return text;
  if (type == FieldType::list) return lines_of(text);
  if (type == FieldType::flag) return text == "true";
  return text.empty() ? FieldValue() : FieldValue(std::int64_t{std::stoll(text)});
}

}  // namespace

Json field_json(const LinkField& field, const FieldValue& value) {
  using Kind = Json::Kind;
  if (is_null(field, value)) return {};
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value)) {
    if (field.shape != nullptr) return field.shape->write(*texts);
    Json array{.kind = Kind::array};
    for (const std::string& text : *texts) array.children.push_back({Kind::string, text});
    return array;
  }
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return field.access.type == FieldType::time ? Json{Kind::string, format_time(*number)}
                                                : Json{Kind::number, std::to_string(*number)};
  }
  return {std::holds_alternative<bool>(value) ? Kind::boolean : Kind::string, field_text(value)};
}

void append_field_json(std::string& out, const LinkField& field, const FieldValue& value) {
  if (is_null(field, value)) {
    out += "null";
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    append_json_string(out, *text);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    out += *flag ? std::string_view("true") : std::string_view("false");
  } else if (const auto* number = std::get_if<std::int64_t>(&value)) {
    if (field.access.type == FieldType::time) return append_json_string(out, format_time(*number));
    const fmt::format_int digits(*number);
    out.append(digits.data(), digits.size());
  } else if (const auto* items = std::get_if<std::vector<std::string>>(&value);
             items != nullptr && items->empty()) {
    out += "[]";
  } else {
    append_json(out, field_json(field, value));
  }
}

std::string encode_changes(const Link& before, const Link& after) {
  JsonWriter json;
  bool differs = false;
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::tracked)) continue;
    const FieldValue old = field.access.get(before);
    const FieldValue now = field.access.get(after);
    if (old == now) continue;
    json.strings(field.name, {field_text(old), field_text(now)});
    differs = true;
  }
  return differs ? json.finish() : "";
}

void apply_changes(std::string_view changes, ChangeSide side, Link& link) {
  if (changes.empty()) return;
  const Json pairs = parse_json(changes);
  for (const Json& pair : pairs.children) {
    const LinkField* field = find_link_field(pair.name);
    if (field == nullptr || !field->is(LinkField::tracked) || pair.children.size() != 2) {
      fail(ErrorCode::unavailable, "the history of a link is damaged; restore a backup");
    }
    const Json& value = side == ChangeSide::before ? pair.children.front() : pair.children.back();
    field->access.set(link, stored_value(field->access.type, value.text));
  }
}

}  // namespace shorty
