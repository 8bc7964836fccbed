#include "shorty/base/json_writer.h"
#include "shorty/http/gatekeeper.h"
#include "shorty/http/routes/routes.h"

namespace shorty {
namespace {

void set_cookie(const Call& call, Response& response, std::string_view secret,
                std::int64_t life_ms) {
  const bool secure = call.request.over_tls || call.site.base_url.is_https();
  set_header(
      response, "Set-Cookie",
      fmt::format("{}={}; Path={}/; Max-Age={}; HttpOnly; SameSite=Strict{}", kSessionCookie,
                  secret, call.path_prefix(), life_ms / kSecondMs, secure ? "; Secure" : ""));
}

void describe_caller(const Call& call, Response& response) {
  send_json(response, 200,
            JsonWriter()
                .string("userId", call.caller.user)
                .string("role", role_name(call.caller.role))
                .string("baseURL", call.site.base_url.text())
                .finish());
}

void sign_in(const Call& call, Response& response) {
  // A cookie that could renew itself would never have to end.
  if (!call.request.has_header("Authorization")) {
    fail(ErrorCode::invalid, "to sign in, send 'Authorization: Bearer TOKEN'");
  }
  set_cookie(call, response, call.site.gate.authenticator().start_session(call.caller),
             Authenticator::kSessionMs);
  describe_caller(call, response);
}

void sign_out(const Call& call, Response& response) {
  call.site.gate.authenticator().end_session(session_cookie(call.request));
  set_cookie(call, response, {}, 0);
  set_status(response, 204);
}

}  // namespace

Routes session_routes() {
  return {
      {"GET", "/api/v1/session", Access::caller, Lane::read, describe_caller},
      {"POST", "/api/v1/session", Access::caller, Lane::write, sign_in},
      {"DELETE", "/api/v1/session", Access::caller, Lane::write, sign_out},
  };
}

}  // namespace shorty
