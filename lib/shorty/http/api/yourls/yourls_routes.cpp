#include "shorty/base/text/escape.h"
#include "shorty/http/api/yourls/yourls_actions.h"
#include "shorty/http/auth/gatekeeper.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

YourlsReply refusal(std::string_view message) {
  return {403,
          YourlsFields().text("message", message).text("errorCode", "403").text("callback", ""),
          std::string(message)};
}

YourlsReply over_limit(Response& response, std::int64_t wait_s, const RateLimiter& limiter,
                       std::string_view what) {
  set_header(response, "Retry-After", std::to_string(wait_s));
  return yourls_error(429, fmt::format("over the limit of {} {} a minute; try again in {} s",
                                       limiter.per_minute(), what, wait_s));
}

/// Neither a cookie nor local mode counts here, since a GET can create a link.
YourlsReply answer(const Call& call, const YourlsParameter& parameter, Response& response) {
  std::string secret = parameter("signature");
  if (!secret.empty() && !parameter("timestamp").empty()) {
    return refusal(
        "Time-limited signatures are not supported, since shorty stores only a hash of each "
        "token; send the token itself as signature, without timestamp");
  }
  if (secret.empty() && !parameter("username").empty()) secret = parameter("password");
  if (secret.empty()) return refusal("Please log in");

  Gatekeeper& gate = call.site.gate;
  std::optional<Caller> caller = gate.authenticator().by_token(secret, TokenKind::api);
  if (!caller) {
    // An adopted signature is short enough to guess, so past the limit it is not even looked up.
    const std::string client = gate.client_key(call.received);
    if (const std::int64_t wait_s = gate.failed_sign_ins().take(client)) {
      return over_limit(response, wait_s, gate.failed_sign_ins(), "failed sign-ins");
    }
    caller = gate.authenticator().by_token(secret, TokenKind::yourls);
    if (!caller) return refusal("Invalid username or password");
    gate.failed_sign_ins().give_back(client);
  }
  call.logged_user = caller->user;
  if (const std::int64_t wait_s = gate.calls().take(caller->token_id)) {
    return over_limit(response, wait_s, gate.calls(), "calls");
  }
  Session session(call.site.service, *caller);
  return run_yourls_action(session, call.site.base_url, parameter);
}

void handle(const Call& call, Response& response) {
  const Parameters form = call.form();
  const Parameters query = call.query();
  const YourlsParameter parameter = [&](std::string_view name) {
    return form.get(name).value_or(query.get(name).value_or(""));
  };
  const std::string name = parameter("format");
  YourlsFormat format = YourlsFormat::simple;
  if (name.empty() || name == "xml") format = YourlsFormat::xml;
  if (name == "json") format = YourlsFormat::json;
  // YOURLS takes any format that it does not know, such as txt, for simple.
  const bool known = name != "jsonp";
  send_yourls_reply(
      response,
      known ? answer(call, parameter, response)
            : yourls_error(400, "format must be xml, json or simple, not " + quote(name)),
      format);
}

}  // namespace

Routes yourls_routes() {
  return {{"GET", "/yourls-api.php", Access::open, Lane::write, handle, true},
          {"POST", "/yourls-api.php", Access::open, Lane::write, handle, true}};
}

}  // namespace shorty
