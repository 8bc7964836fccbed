#include "shorty/base/json/json_form.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

using Kind = Json::Kind;

Json text_json(std::string text) { return {Kind::string, std::move(text)}; }
Json number_json(std::int64_t number) { return {Kind::number, std::to_string(number)}; }

template <typename Value, typename ToJson, typename Read>
Member make(std::string_view name, Kind kind, std::string_view about, const char* schema,
            Value& value, ToJson to_json, Read read) {
  return {name,
          kind,
          0,
          about,
          [&value, to_json]() -> std::optional<Json> { return to_json(value); },
          [&value, name, read](JsonFields& fields) {
            if (auto found = std::invoke(read, fields, name)) value = std::move(*found);
          },
          [schema] { return schema; }};
}

std::optional<UnixMs> read_instant(JsonFields& fields, std::string_view name) {
  return parse_date_time(fields.string(name).value_or(""), Zone::utc);
}

/// The member's own schema, widened by its traits.
std::string schema_of(const Member& member, Reading reading) {
  Json schema = parse_json(member.schema());
  for (Json& keyword : schema.children) {
    if (keyword.name != "type" || keyword.kind != Kind::string) continue;
    Json types{Kind::array, "", "type", {text_json(keyword.text)}};
    if (member.is(Member::or_number)) types.children.push_back(text_json("number"));
    if (member.is(Member::nullable) ||
        (reading == Reading::request && !member.is(Member::required))) {
      types.children.push_back(text_json("null"));
    }
    if (types.children.size() > 1) keyword = std::move(types);
  }
  if (!member.about.empty()) {
    schema.children.push_back({Kind::string, std::string(member.about), "description"});
  }
  std::string text;
  append_json(text, schema);
  return text;
}

}  // namespace

std::optional<Json> Member::value() const {
  std::optional<Json> json = get();
  if (!json) return json;
  const bool is_empty = json->text.empty() && json->children.empty();
  if (is(omitted) &&
      (is_empty || (json->kind != Kind::string && (json->text == "false" || json->text == "0")))) {
    return std::nullopt;
  }
  return is(nullable) && is_empty && json->kind == Kind::string ? Json() : std::move(*json);
}

Member member(std::string_view name, std::string& value, std::string_view about) {
  return make(name, Kind::string, about, R"({"type":"string"})", value, text_json,
              &JsonFields::string);
}

Member member(std::string_view name, std::int64_t& value, std::string_view about) {
  return make(name, Kind::number, about, R"({"type":"integer"})", value, number_json,
              &JsonFields::integer);
}

Member member(std::string_view name, bool& value, std::string_view about) {
  const auto to_json = [](bool flag) { return Json{Kind::boolean, flag ? "true" : "false"}; };
  return make(name, Kind::boolean, about, R"({"type":"boolean"})", value, to_json,
              &JsonFields::boolean);
}

Member member(std::string_view name, std::vector<std::string>& value, std::string_view about) {
  const auto to_json = [](const std::vector<std::string>& texts) {
    Json array{.kind = Kind::array};
    for (const std::string& text : texts) array.children.push_back(text_json(text));
    return array;
  };
  return make(name, Kind::array, about, R"({"type":"array","items":{"type":"string"}})", value,
              to_json, &JsonFields::strings);
}

Member member(std::string_view name, std::optional<std::string>& value, std::string_view about) {
  const auto to_json = [](const std::optional<std::string>& text) {
    return text ? std::optional(text_json(*text)) : std::nullopt;
  };
  return make(name, Kind::string, about, R"({"type":"string"})", value, to_json,
              &JsonFields::string);
}

Member member(std::string_view name, std::optional<std::int64_t>& value, std::string_view about) {
  const auto to_json = [](std::optional<std::int64_t> number) {
    return number ? std::optional(number_json(*number)) : std::nullopt;
  };
  return make(name, Kind::number, about, R"({"type":"integer"})", value, to_json,
              &JsonFields::integer);
}

Member member(std::string_view name, std::optional<bool>& value, std::string_view about) {
  const auto to_json = [](std::optional<bool> flag) {
    return flag ? std::optional(Json{Kind::boolean, *flag ? "true" : "false"}) : std::nullopt;
  };
  return make(name, Kind::boolean, about, R"({"type":"boolean"})", value, to_json,
              &JsonFields::boolean);
}

Member member(std::string_view name, std::optional<TimeInput>& value, std::string_view about) {
  const auto to_json = [](const std::optional<TimeInput>& time) {
    return time ? std::optional(text_json(format_time(*time))) : std::nullopt;
  };
  return make(name, Kind::string, about, kTimeInputSchema.data(), value, to_json,
              &JsonFields::time);
}

Member member(std::string_view name, Json& value, std::string_view schema, std::string_view about) {
  return {name,
          Kind::object,
          0,
          about,
          [&value] { return value; },
          [&value, name](JsonFields& fields) {
            if (const Json* found = fields.any(name)) value = *found;
          },
          [schema] { return std::string(schema); }};
}

Member time_member(std::string_view name, UnixMs& value, std::string_view about) {
  const auto to_json = [](UnixMs time) { return text_json(format_time(time)); };
  return make(name, Kind::string, about, R"({"type":"string","format":"date-time"})", value,
              to_json, read_instant);
}

Member time_member(std::string_view name, std::optional<UnixMs>& value, std::string_view about) {
  const auto to_json = [](std::optional<UnixMs> time) {
    return text_json(time ? format_time(*time) : "");
  };
  return make(name, Kind::string, about, R"({"type":"string","format":"date-time"})", value,
              to_json, read_instant)
      .with(Member::nullable);
}

Member date_member(std::string_view name, UnixMs& value, std::string_view about) {
  const auto to_json = [](UnixMs time) { return text_json(format_date(time)); };
  return make(name, Kind::string, about, R"({"type":"string","format":"date"})", value, to_json,
              read_instant);
}

Member choice_member(std::string_view name, std::span<const std::string_view> names,
                     std::function<std::size_t()> get, std::function<void(std::size_t)> set) {
  return {name,
          Kind::string,
          0,
          {},
          [names, index = std::move(get)] { return text_json(std::string(names[index()])); },
          [name, names, choose = std::move(set)](JsonFields& fields) {
            const auto found = std::find(names.begin(), names.end(), fields.string(name));
            if (found != names.end()) choose(static_cast<std::size_t>(found - names.begin()));
          },
          [names] {
            return JsonWriter().strings("enum", {names.begin(), names.end()}).finish();
          }};
}

std::string write_members(const Members& members) {
  Json object{.kind = Kind::object};
  object.children.reserve(members.size());
  for (const Member& member : members) {
    if (auto value = member.value())
      object.children.emplace_back(std::move(*value)).name = member.name;
  }
  std::string text;
  append_json(text, object);
  return text;
}

void read_members(const Members& members, const Json& object, Reading reading) {
  JsonFields fields(object);
  for (const Member& member : members) {
    const Json* value = object.find(member.name);
    if (value != nullptr && ((value->kind == Kind::number && member.is(Member::or_number)) ||
                             (value->kind == Kind::null && member.is(Member::null_clears)))) {
      const Json text{Kind::object, "", "", {{Kind::string, value->text, value->name}}};
      JsonFields as_text(text);
      member.read(as_text);
      fields.any(member.name);
    } else {
      member.read(fields);
    }
  }
  if (reading == Reading::request) fields.refuse_others();
  for (const Member& member : members) {
    if (!member.is(Member::required) || fields.any(member.name) != nullptr) continue;
    throw Error(ErrorCode::invalid, fmt::format("{} is missing", member.name),
                std::string(member.name));
  }
}

std::string schema_of(const Members& members, Reading reading) {
  JsonWriter properties;
  std::vector<std::string> required;
  for (const Member& member : members) {
    properties.raw(member.name, schema_of(member, reading));
    if (reading == Reading::request ? member.is(Member::required) : !member.is(Member::omitted)) {
      required.emplace_back(member.name);
    }
  }
  JsonWriter schema;
  schema.string("type", "object").raw("properties", properties.finish());
  if (!required.empty()) schema.strings("required", required);
  if (reading == Reading::request) schema.boolean("additionalProperties", false);
  return schema.finish();
}

}  // namespace shorty
