#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/http/routing/routes.h"
#include "shorty/service/accounts/account_json.h"

namespace shorty {
namespace {

/// For routes with a body, so that a member learns of the permission before any slip in it.
Session admin_session(const Call& call) {
  call.caller.require_admin("manage users and tokens");
  return call.session();
}

template <typename Item>
void send_list(Response& response, std::string_view name, const std::vector<Item>& items) {
  send_json(
      response, 200,
      JsonWriter().array(name, items, [](const Item& item) { return to_json(item); }).finish());
}

void list_users(const Call& call, Response& response) {
  send_list(response, "users", call.session().list_users());
}

void add_user(const Call& call, Response& response) {
  Session session = admin_session(call);
  const Json body = call.json();
  JsonFields fields(body);
  const std::string name = fields.string_or_number("name").value_or("");
  const bool admin = fields.boolean("admin").value_or(false);
  fields.refuse_others();
  send_json(response, 201, to_json(session.add_user(name, admin)));
}

void edit_user(const Call& call, Response& response) {
  Session session = admin_session(call);
  const Json body = call.json();
  JsonFields fields(body);
  const auto admin = fields.boolean("admin");
  fields.refuse_others();
  if (!admin) throw Error(ErrorCode::invalid, "admin is missing", "admin");
  send_json(response, 200, to_json(session.set_admin(call.parameter("name"), *admin)));
}

void remove_user(const Call& call, Response& response) {
  call.session().remove_user(call.parameter("name"));
  set_status(response, 204);
}

void list_tokens(const Call& call, Response& response) {
  send_list(response, "tokens", call.session().list_tokens());
}

void create_token(const Call& call, Response& response) {
  Session session = admin_session(call);
  send_json(response, 201, to_json(session.create_token(read_token_request(call.json()))));
}

void revoke_token(const Call& call, Response& response) {
  call.session().revoke_token(call.parameter("id"));
  set_status(response, 204);
}

}  // namespace

Routes account_routes() {
  return {
      {"GET", "/api/v1/users", Access::caller, Lane::read, list_users},
      {"POST", "/api/v1/users", Access::caller, Lane::write, add_user},
      {"PATCH", "/api/v1/users/{name}", Access::caller, Lane::write, edit_user},
      {"DELETE", "/api/v1/users/{name}", Access::caller, Lane::write, remove_user},
      {"GET", "/api/v1/tokens", Access::caller, Lane::read, list_tokens},
      {"POST", "/api/v1/tokens", Access::caller, Lane::write, create_token},
      {"DELETE", "/api/v1/tokens/{id}", Access::caller, Lane::write, revoke_token},
  };
}

}  // namespace shorty
