#include "shorty/base/text/escape.h"
#include "shorty/http/routing/routes.h"
#include "shorty/service/links/link_json.h"

namespace shorty {
namespace {

LinkView create_from_body(const Call& call) {
  LinkInput input = read_link_input(call.json());
  input.idempotency_key = call.header("Idempotency-Key").value_or("");
  return call.session().create_link(input);
}

void create(const Call& call, Response& response) {
  send_json(response, 200, to_json(create_from_body(call)));
}

void post_link(const Call& call, Response& response) {
  const LinkView link = create_from_body(call);
  send_json(response, 201, to_json(link));
  set_header(response, "Location",
             fmt::format("{}/api/v1/links/{}", call.path_prefix(), encode_component(link.key)));
}

void list_links(const Call& call, Response& response) {
  const Parameters parameters = call.query();
  parameters.allow_only({"search", "tag", "userId", "limit", "cursor"});
  LinkQuery query;
  query.search = parameters.get("search").value_or("");
  query.tag = parameters.get("tag").value_or("");
  query.user = parameters.get("userId").value_or("");
  query.limit = parameters.integer("limit", query.limit);
  query.cursor = parameters.get("cursor").value_or("");
  send_json(response, 200, to_json(call.session().list_links(query)));
}

void get_link(const Call& call, Response& response) {
  send_json(response, 200, to_json(call.session().get_link(call.parameter("key"))));
}

void patch_link(const Call& call, Response& response) {
  send_json(response, 200,
            to_json(call.session().edit_link(call.parameter("key"), read_link_input(call.json()))));
}

void delete_link(const Call& call, Response& response) {
  call.session().delete_link(call.parameter("key"));
  set_status(response, 204);
}

void link_stats(const Call& call, Response& response) {
  const Parameters parameters = call.query();
  parameters.allow_only({"days"});
  send_json(response, 200,
            to_json(call.session().link_stats(call.parameter("key"),
                                              parameters.integer("days", kDefaultStatsDays))));
}

void resolve(const Call& call, Response& response) {
  const Parameters parameters = call.query();
  parameters.allow_only({"key"});
  send_json(response, 200, to_json(call.session().resolve(parameters.get("key").value_or(""))));
}

}  // namespace

Routes link_routes() {
  return {
      {"POST", "/create", Access::caller, Lane::write, create},
      {"POST", "/api/v1/links", Access::caller, Lane::write, post_link},
      {"GET", "/api/v1/links", Access::caller, Lane::read, list_links},
      {"GET", "/api/v1/links/{key}", Access::caller, Lane::read, get_link},
      {"PATCH", "/api/v1/links/{key}", Access::caller, Lane::write, patch_link},
      {"DELETE", "/api/v1/links/{key}", Access::caller, Lane::write, delete_link},
      {"GET", "/api/v1/links/{key}/stats", Access::caller, Lane::read, link_stats},
      {"GET", "/api/v1/resolve", Access::caller, Lane::read, resolve},
  };
}

}  // namespace shorty
