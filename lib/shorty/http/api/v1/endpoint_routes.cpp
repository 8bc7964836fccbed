#include <algorithm>
#include <memory>

#include "shorty/base/text/escape.h"
#include "shorty/http/api/v1/endpoints.h"
#include "shorty/http/routing/replies.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

using Kind = Json::Kind;
using Place = Endpoint::Place;

/// What the path, the query or a header gives for a member, as JSON would have it. In a query, an
/// empty value is no value.
Json value_outside_body(const Call& call, const Parameters& query, const Member& member,
                        Place place) {
  if (place == Place::path) return {Kind::string, call.parameter(member.name)};
  if (member.kind == Kind::array) {
    Json array{.kind = Kind::array};
    for (std::string& text : query.all(member.name)) {
      if (!text.empty()) array.children.push_back({Kind::string, std::move(text)});
    }
    return array;
  }
  const std::string text(place == Place::header ? call.header(std::string(member.name)).value_or("")
                                                : query.get(member.name).value_or(""));
  if (text.empty()) return {};
  const bool is_flag = member.kind == Kind::boolean && (text == "true" || text == "false");
  return {is_flag ? Kind::boolean : Kind::string, text};
}

void read_request(const Call& call, const Endpoint& endpoint, Operation& operation) {
  Members in_body = operation.request_members();
  Members outside;
  Json given{.kind = Kind::object};
  std::vector<std::string_view> query_names;
  const Parameters query = call.query();
  std::erase_if(in_body, [&](const Member& member) {
    const Place place = endpoint.place_of(member);
    if (place == Place::body) return false;
    if (place == Place::query) query_names.push_back(member.name);
    given.children.emplace_back(value_outside_body(call, query, member, place)).name = member.name;
    outside.push_back(member);
    return true;
  });
  // Clients may rely on other routes to ignore what they add to the query.
  const bool takes_filters = std::any_of(query_names.begin(), query_names.end(),
                                         [](std::string_view name) { return name != "domain"; });
  if (takes_filters && endpoint.method == "GET") query.allow_only(query_names);
  read_members(outside, given, Reading::reply);
  if (!in_body.empty()) read_members(in_body, call.json(), Reading::request);
}

void answer(const Endpoint& endpoint, const Call& call, Response& response) {
  // First, so that a member learns of the permission before any slip in the body.
  if (endpoint.is(Endpoint::admins_only)) call.caller.require_admin("manage users and groups");
  const std::unique_ptr<Operation> operation = endpoint.make();
  read_request(call, endpoint, *operation);
  call.session().carry_out(*operation);
  if (endpoint.status() == 204) return set_status(response, 204);
  send_json(response, endpoint.status(), operation->reply_json());
  const auto* created = dynamic_cast<const OperationFor<CreateLink>*>(operation.get());
  if (created == nullptr || endpoint.status() != 201) return;
  const Link& link = created->reply;
  set_header(
      response, "Location",
      fmt::format("{}{}/{}{}", call.path_prefix(), endpoint.pattern, encode_component(link.key()),
                  link.domain.empty() ? "" : "?domain=" + encode_component(link.domain)));
}

}  // namespace

Routes endpoint_routes() {
  Routes routes;
  for (const Endpoint& endpoint : all_endpoints()) {
    routes.push_back(
        {std::string(endpoint.method), std::string(endpoint.pattern), Access::caller,
         endpoint.method == "GET" ? Lane::read : Lane::write,
         [&endpoint](const Call& call, Response& response) { answer(endpoint, call, response); }});
  }
  return routes;
}

}  // namespace shorty
