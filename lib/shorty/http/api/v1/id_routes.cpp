#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/http/routing/routes.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/ids/id_json.h"

namespace shorty {
namespace {

void issue_ids(const Call& call, Response& response) {
  std::vector<std::string> ids;
  call.session().issue_ids(read_id_request(call.json()),
                           [&](std::string_view id) { ids.emplace_back(id); });
  send_json(response, 200, JsonWriter().strings("ids", ids).finish());
}

IdParts read_parts_choice(const Parameters& query) {
  const std::string choice = query.get("bits").value_or("false");
  if (choice != "true" && choice != "false") {
    fail(ErrorCode::invalid, "bits must be true or false, not {}", quote(choice));
  }
  return choice == "true" ? IdParts::listed : IdParts::omitted;
}

void decode_id(const Call& call, Response& response) {
  const Parameters query = call.query();
  query.allow_only({"layout", "epoch", "shardBy", "bits"});
  DecodeOptions options{.layout = query.get("layout"),
                        .own_epoch = call.site.service.ids().epoch(),
                        .shard_by = query.get("shardBy")};
  if (const auto epoch = query.get("epoch")) options.epoch = parse_epoch(*epoch);
  const IdDecoder decoder(options);
  const IdParts parts = read_parts_choice(query);
  const auto readings =
      decoder.decode(parse_id(call.parameter("id")), call.site.service.clock().now());
  const auto as_json = [&](const DecodedId& decoded) { return to_json(decoded, parts); };
  send_json(response, 200,
            decoder.tries_all() ? JsonWriter().array("layouts", readings, as_json).finish()
                                : as_json(readings.front()));
}

}  // namespace

Routes id_routes() {
  return {{"POST", "/api/v1/ids", Access::caller, Lane::write, issue_ids},
          {"GET", "/api/v1/ids/{id}", Access::caller, Lane::read, decode_id}};
}

}  // namespace shorty
