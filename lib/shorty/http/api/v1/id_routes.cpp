#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/http/routing/routes.h"
#include "shorty/ids/decoding/pasted_id.h"
#include "shorty/ids/schemes/snowflake.h"
#include "shorty/service/ids/id_json.h"
#include "shorty/service/ids/id_scan.h"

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

DecodeOptions server_options(const Call& call) {
  DecodeOptions options;
  options.own_epoch = call.site.service.ids().epoch();
  options.named_layouts = call.site.service.ids().named_layouts();
  return options;
}

void scan_for_ids(const Call& call, Response& response) {
  send_json(
      response, 200,
      answer_scan_request(call.json(), server_options(call), call.site.service.clock().now()));
}

void decode_id(const Call& call, Response& response) {
  const Parameters query = call.query();
  query.allow_only({"layout", "epoch", "tick", "shardBy", "bits"});
  DecodeOptions options = server_options(call);
  options.layout = query.get("layout");
  if (const auto epoch = query.get("epoch")) options.epoch = parse_epoch(*epoch);
  options.tick = query.get("tick");
  options.shard_by = query.get("shardBy");
  const IdDecoder decoder(options);
  const IdParts parts = read_parts_choice(query);
  const UnixMs now = call.site.service.clock().now();
  const auto readings = decoder.decode(parse_id(call.parameter("id"), decoder, now), now);
  const auto as_json = [&](const DecodedId& decoded) { return to_json(decoded, parts); };
  send_json(response, 200,
            decoder.tries_all() ? JsonWriter().array("layouts", readings, as_json).finish()
                                : as_json(readings.front()));
}

}  // namespace

Routes id_routes() {
  return {{"POST", "/api/v1/ids", Access::caller, Lane::write, issue_ids},
          {"POST", "/api/v1/ids/scan", Access::caller, Lane::read, scan_for_ids},
          {"GET", "/api/v1/ids/{id}", Access::caller, Lane::read, decode_id}};
}

}  // namespace shorty
