#include "shorty/http/api/v1/openapi.h"

#include <algorithm>
#include <array>
#include <memory>

#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/text.h"
#include "shorty/http/api/v1/endpoints.h"
#include "shorty/web/assets.h"

namespace shorty {
namespace {

using Kind = Json::Kind;
using Place = Endpoint::Place;

/// The object's member of that name, which is added if need be.
Json& child(Json& object, std::string_view name) {
  for (Json& member : object.children) {
    if (member.name == name) return member;
  }
  return object.children.emplace_back(Json{Kind::object, "", std::string(name)});
}

void put(Json& object, std::string_view name, std::string json) {
  child(object, name) = {Kind::number, std::move(json), std::string(name)};
}

std::string content_of(std::string_view schema) {
  return fmt::format(R"({{"application/json":{{"schema":{{"$ref":"#/components/schemas/{}"}}}}}})",
                     schema);
}

std::string parameter_of(const Member& member, Place place) {
  constexpr std::array<std::string_view, 3> kPlaces{"path", "query", "header"};
  JsonWriter json;
  json.string("name", member.name).string("in", kPlaces.at(static_cast<std::size_t>(place)));
  if (place == Place::path) json.boolean("required", true);
  return json.string("description", member.about).raw("schema", member.schema()).finish();
}

void describe(const Endpoint& endpoint, Json& description) {
  const std::unique_ptr<Operation> operation = endpoint.make();
  Members body;
  std::vector<std::string> parameters;
  for (Member& member : operation->request_members()) {
    const Place place = endpoint.place_of(member);
    if (place != Place::body) parameters.push_back(parameter_of(member, place));
    if (place == Place::body) body.push_back(std::move(member));
  }
  Json& schemas = child(child(description, "components"), "schemas");
  JsonWriter entry;
  entry.string("operationId", endpoint.id)
      .string("summary", fmt::format("{}{}", endpoint.summary,
                                     endpoint.is(Endpoint::admins_only) ? " (admins only)" : ""));
  if (!parameters.empty()) entry.raw("parameters", '[' + join(parameters, ",") + ']');
  if (!body.empty()) {
    put(schemas, endpoint.body_schema, schema_of(body, Reading::request));
    const bool is_required = std::any_of(
        body.begin(), body.end(), [](const Member& member) { return member.is(Member::required); });
    entry.raw("requestBody", JsonWriter()
                                 .boolean("required", is_required)
                                 .raw("content", content_of(endpoint.body_schema))
                                 .finish());
  }
  JsonWriter done;
  done.string("description", "Done.");
  if (!endpoint.reply_schema.empty()) {
    put(schemas, endpoint.reply_schema, schema_of(operation->reply_members(), Reading::reply));
    done.raw("content", content_of(endpoint.reply_schema));
  }
  entry.raw("responses", JsonWriter()
                             .raw(std::to_string(endpoint.status()), done.finish())
                             .raw("default", R"({"$ref":"#/components/responses/Problem"})")
                             .finish());
  put(child(child(description, "paths"), endpoint.pattern), to_lower(endpoint.method),
      entry.finish());
}

}  // namespace

const std::string& openapi_text() {
  static const std::string text = [] {
    Json description = parse_json(find_asset("openapi.json").value_or("{}"));
    for (const Endpoint& endpoint : all_endpoints()) describe(endpoint, description);
    std::string whole;
    append_json(whole, description);
    return whole + '\n';
  }();
  return text;
}

}  // namespace shorty
