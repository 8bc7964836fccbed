#include "shorty/service/ids/id_json.h"

#include "shorty/base/error.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty {

std::string to_json(const IdRequest& request) {
  JsonWriter json;
  const auto number = [&](std::string_view name, std::optional<std::int64_t> value) {
    if (value) json.string(name, std::to_string(*value));
  };
  const auto text = [&](std::string_view name, const std::optional<std::string>& value) {
    if (value) json.string(name, *value);
  };
  json.string("scheme", scheme_name(request.scheme)).integer("count", request.count);
  number("datacenter", request.datacenter);
  number("machine", request.machine);
  if (request.epoch) json.time("epoch", request.epoch);
  text("name", request.name);
  number("skipTo", request.skip_to);
  number("step", request.step);
  number("offset", request.offset);
  text("ip", request.ip);
  text("databases", request.databases);
  text("tables", request.tables);
  text("prefix", request.prefix);
  if (request.spread) json.boolean("spread", true);
  return json.finish();
}

IdRequest read_id_request(const Json& json) {
  JsonFields fields(json);
  IdRequest request;
  if (const auto scheme = fields.string("scheme")) request.scheme = parse_scheme(*scheme);
  request.count = fields.integer("count").value_or(1);
  request.datacenter = fields.integer("datacenter");
  request.machine = fields.integer("machine");
  if (const auto epoch = fields.string_or_number("epoch")) request.epoch = parse_epoch(*epoch);
  request.name = fields.string("name");
  request.skip_to = fields.integer("skipTo");
  request.step = fields.integer("step");
  request.offset = fields.integer("offset");
  request.ip = fields.string("ip");
  request.databases = fields.string_or_number("databases");
  request.tables = fields.string_or_number("tables");
  request.prefix = fields.string("prefix");
  request.spread = fields.boolean("spread").value_or(false);
  fields.refuse_others();
  if (request.count > kMaxIdsPerRequest) {
    fail(ErrorCode::invalid, "a count of {} is over the limit of {} IDs in one request",
         request.count, kMaxIdsPerRequest);
  }
  return request;
}

std::string to_json(const DecodedId& decoded, IdParts parts) {
  JsonWriter json;
  write_members(json, decoded, parts);
  return json.finish();
}

void write_members(JsonWriter& json, const DecodedId& decoded, IdParts parts) {
  json.string("id", decoded.id).string("layout", decoded.layout->name);
  json.string_or_null("time", decoded.time_text()).integer("timestamp", decoded.time);
  for (const IdField& field : decoded.fields) {
    if (field.is_number) {
      json.raw(field.name, field.value);
    } else {
      json.string(field.name, field.value);
    }
  }
  if (!decoded.warnings.empty()) json.strings("warnings", decoded.warnings);
  if (parts == IdParts::listed) {
    const bool in_digits = decoded.layout->shape == IdShape::sharded;
    json.array(in_digits ? "digits" : "bits", decoded.parts, [](const IdPart& part) {
      return JsonWriter()
          .string("name", part.name)
          .integer("width", part.width)
          .string("value", fmt::format("{}", part.value))
          .finish();
    });
  }
}

}  // namespace shorty
