#include "shorty/links/fields/link_json.h"

#include <array>
#include <variant>

#include "shorty/links/fields/link_changes.h"

namespace shorty {
namespace {

using Kind = Json::Kind;

Kind kind_of(FieldType type) {
  constexpr std::array kKinds{Kind::string, Kind::array, Kind::boolean, Kind::number, Kind::string};
  return kKinds.at(static_cast<std::size_t>(type));
}

std::string schema_of(FieldType type, Reading reading) {
  switch (type) {
    case FieldType::text: return R"({"type":"string"})";
    case FieldType::list: return R"({"type":"array","items":{"type":"string"}})";
    case FieldType::flag: return R"({"type":"boolean"})";
    case FieldType::number: return R"({"type":"integer"})";
    case FieldType::time: break;
  }
  return std::string(reading == Reading::request ? kTimeInputSchema
                                                 : R"({"type":"string","format":"date-time"})");
}

template <typename Value>
FieldValue or_none(std::optional<Value> value) {
  return value ? FieldValue(std::move(*value)) : FieldValue();
}

FieldValue read_value(JsonFields& fields, const LinkField& field, Reading reading) {
  if (field.shape != nullptr) {
    const Json* json = fields.any(field.name);
    return json != nullptr ? field.shape->read(*json) : FieldValue();
  }
  switch (field.access.type) {
    case FieldType::text: return or_none(fields.string(field.name));
    case FieldType::list: return or_none(fields.strings(field.name));
    case FieldType::flag: return or_none(fields.boolean(field.name));
    case FieldType::number: return or_none(fields.integer(field.name));
    case FieldType::time: break;
  }
  const std::string text = fields.string_or_number(field.name).value_or("");
  if (reading == Reading::reply) return or_none(parse_date_time(text, Zone::utc));
  return text == "never" ? FieldValue() : or_none(fields.time(field.name));
}

/// In a request, null clears what can be empty. An alias cannot be taken away, so there it is none.
void read_given(JsonFields& fields, const LinkField& field, LinkInput& input) {
  FieldValue value = read_value(fields, field, Reading::request);
  const FieldType type = field.access.type;
  if (fields.is_null(field.name)) {
    if (type == FieldType::list) input.set(field.name, std::vector<std::string>());
    if (!field.is(LinkField::optional) || field.name == "alias") return;
    input.set(field.name, type == FieldType::text ? FieldValue(std::string()) : FieldValue());
  } else if (fields.any(field.name) != nullptr) {
    input.set(field.name, std::move(value));
  }
}

Member member_for(const LinkField& field, Reading reading) {
  const FieldType type = field.access.type;
  return {.name = field.name,
          .kind = kind_of(type),
          .about = field.about.empty() ? field.option.help : field.about,
          .schema = [&field, reading] {
            return field.shape != nullptr ? field.shape->schema()
                                          : schema_of(field.access.type, reading);
          }};
}

}  // namespace

JsonWriter& write_link(JsonWriter& json, const Link& link, unsigned traits) {
  std::string text;
  for (const LinkField& field : link_fields()) {
    if (!field.is(traits)) continue;
    text.clear();
    append_field_json(text, field, field.access.get(link));
    if (!field.is(LinkField::rare) || text != "null") json.raw(field.name, text);
  }
  return json;
}

std::string to_json(const Link& link) {
  JsonWriter json;
  return write_link(json, link).finish();
}

Members members_of(Link& link) {
  Members members;
  members.reserve(link_fields().size());
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::in_json)) continue;
    Member& member = members.emplace_back(member_for(field, Reading::reply));
    if (field.is(LinkField::optional)) member.traits |= Member::nullable;
    if (field.is(LinkField::rare)) member.traits |= Member::omitted;
    if (field.name == "key" || field.name == "longURL") member.traits |= Member::required;
    member.get = [&field, &link] { return field_json(field, field.access.get(link)); };
    member.read = [&field, &link](JsonFields& fields) {
      FieldValue value = read_value(fields, field, Reading::reply);
      if (!std::holds_alternative<std::monostate>(value)) field.access.set(link, std::move(value));
    };
  }
  return members;
}

Members members_of(LinkInput& input) {
  Members members;
  members.reserve(link_fields().size());
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::settable)) continue;
    Member& member = members.emplace_back(member_for(field, Reading::request));
    if (field.name == "userId") member.traits |= Member::or_number;
    member.get = [&field, &input]() -> std::optional<Json> {
      const FieldValue* value = input.find(field.name);
      if (value == nullptr) return std::nullopt;
      // Empty text stays text here, so that an empty alias is refused and not ignored.
      const auto* text = std::get_if<std::string>(value);
      return text != nullptr ? Json{Kind::string, *text} : field_json(field, *value);
    };
    member.read = [&field, &input](JsonFields& fields) { read_given(fields, field, input); };
  }
  return members;
}

}  // namespace shorty
