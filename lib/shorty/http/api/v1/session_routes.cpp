#include "shorty/base/json/json_writer.h"
#include "shorty/http/auth/gatekeeper.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

void set_cookie(const Call& call, Response& response, std::string_view secret,
                std::int64_t life_ms) {
  const bool secure = call.received.over_tls || call.site.base_url.is_https();
  set_header(response, "Set-Cookie",
             fmt::format("{}={}; Path={}/; Max-Age={}; HttpOnly; SameSite=Strict{}", kSessionCookie,
                         secret, call.site.base_url.path(), life_ms / kSecondMs,
                         secure ? "; Secure" : ""));
}

std::string describe(JsonWriter json, const Caller& caller, const BaseUrl& base_url) {
  return json.string("userId", caller.user)
      .string("role", role_name(caller.role))
      .string("baseURL", base_url.text())
      .finish();
}

void describe_caller(const Call& call, Response& response) {
  send_json(response, 200, describe({}, call.caller, call.site.base_url));
}

/// Being signed out is no failure here, since browsers log every 401 as an error.
void describe_status(const Call& call, Response& response) {
  Gatekeeper& gate = call.site.gate;
  if (const auto caller = gate.admit(call.received, response)) {
    call.logged_user = caller->user;
    return send_json(response, 200,
                     describe(JsonWriter().boolean("signedIn", true), *caller, call.site.base_url));
  }
  // The refusal of a wrong token, or of a caller over the rate limit, stands.
  if (call.header("Authorization")) return;
  const std::string_view cookie = session_cookie(call.received);
  if (!cookie.empty() && gate.authenticator().by_session(cookie)) return;
  send_json(response, 200, JsonWriter().boolean("signedIn", false).finish());
}

void sign_in(const Call& call, Response& response) {
  // A cookie that could renew itself would never have to end.
  if (!call.header("Authorization")) {
    fail(ErrorCode::invalid, "to sign in, send 'Authorization: Bearer TOKEN'");
  }
  set_cookie(call, response, call.site.gate.authenticator().start_session(call.caller),
             Authenticator::kSessionMs);
  describe_caller(call, response);
}

void sign_out(const Call& call, Response& response) {
  call.site.gate.authenticator().end_session(session_cookie(call.received));
  set_cookie(call, response, {}, 0);
  set_status(response, 204);
}

}  // namespace

Routes session_routes() {
  return {
      {"GET", "/api/v1/session", Access::caller, Lane::read, describe_caller},
      {"POST", "/api/v1/session", Access::caller, Lane::write, sign_in},
      {"DELETE", "/api/v1/session", Access::caller, Lane::write, sign_out},
      {"GET", "/api/v1/session/status", Access::open, Lane::read, describe_status},
  };
}

}  // namespace shorty
