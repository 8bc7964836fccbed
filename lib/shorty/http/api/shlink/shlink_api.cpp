#include "shorty/http/api/shlink/shlink_api.h"

#include "shorty/base/text/escape.h"
#include "shorty/http/api/shlink/shlink_replies.h"
#include "shorty/http/api/shlink/shlink_routes.h"
#include "shorty/http/auth/gatekeeper.h"

namespace shorty {
namespace {

constexpr std::string_view kShlinkMount = "/api/shlink";
constexpr std::string_view kShlinkPrefix = "/api/shlink/rest/v3/";

void shlink_health(const Call& call, Response& response) {
  bool is_ready = true;
  try {
    call.site.service.store().require_ready();
  } catch (const Error&) {
    is_ready = false;
  }
  const std::string page = call.site.base_url.text() + "/-/";
  JsonWriter health;
  // Apps choose their features by the version.
  health.string("status", is_ready ? "pass" : "fail")
      .string("version", "5.1.5")
      .raw("links", JsonWriter().string("about", page).string("project", page).finish());
  set_status(response, is_ready ? 200 : 503);
  set_body(response, "application/health+json", health.finish() + '\n');
}

void mercure_info(const Call& /*call*/, Response& /*response*/) {
  throw ShlinkProblem(501, "mercure-not-configured", "Mercure integration not configured",
                      "shorty sends no live updates");
}

const Routes& all_shlink_routes() {
  static const Routes routes = [] {
    Routes all{
        {"GET", "/api/shlink/rest/v3/health", Access::open, Lane::read, shlink_health},
        {"GET", "/api/shlink/rest/v3/mercure-info", Access::caller, Lane::read, mercure_info}};
    for (const Routes& group : {shlink_link_routes(), shlink_visit_routes(), shlink_tag_routes(),
                                shlink_domain_routes()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return routes;
}

/// What follows `/rest/` and the version, all of which are alike. Empty for any other path.
std::string_view shlink_resource(std::string_view path) {
  if (path.starts_with(kShlinkMount)) path.remove_prefix(kShlinkMount.size());
  if (path == "/rest/health") return "health";
  for (const std::string_view start : {"/rest/v1/", "/rest/v2/", "/rest/v3/"}) {
    if (path.starts_with(start)) return path.substr(start.size());
  }
  return {};
}

/// The path as the routes have it. Clients leave the slashes of a key or a tag unencoded.
std::string shlink_route_path(std::string_view path) {
  std::string_view name = shlink_resource(path);
  const std::string_view whole = name;
  const std::string_view collection = take_until(name, '/');
  if ((collection != "short-urls" && collection != "tags") || name.empty())
    return fmt::format("{}{}", kShlinkPrefix, whole);
  const std::string_view last = name.substr(std::min(name.rfind('/'), name.size()));
  const std::string_view part = last == "/visits" || last == "/redirect-rules" ? last : "";
  name.remove_suffix(part.size());
  return fmt::format("{}{}/{}{}", kShlinkPrefix, collection,
                     percent_encode(name, [](char c) { return c == '/'; }), part);
}

bool has_key_parameter(std::string_view query) {
  while (!query.empty()) {
    std::string_view field = take_until(query, '&');
    if (percent_decode(take_until(field, '=')) == "apiKey") return true;
  }
  return false;
}

void require_within_limit(RateLimiter& limiter, const std::string& key, std::string_view what,
                          Response& response) {
  const std::int64_t wait_s = limiter.take(key);
  if (wait_s == 0) return;
  set_header(response, "Retry-After", std::to_string(wait_s));
  fail(ErrorCode::rate_limited, "over the limit of {} {} a minute; try again in {} s",
       limiter.per_minute(), what, wait_s);
}

/// Neither a cookie, a proxy's header nor local mode counts here, since any page may call.
Caller shlink_caller(const Call& call, const Route& route, Response& response) {
  std::string key(call.received.header("X-Api-Key"));
  const bool is_in_query = route.pattern.ends_with("/shorten");
  if (key.empty() && is_in_query) key = call.query().get("apiKey").value_or("");
  if (key.empty()) {
    JsonWriter expected;
    if (is_in_query) {
      expected.string("param", "apiKey");
    } else {
      expected.strings("expectedHeaders", {"X-Api-Key"});
    }
    throw ShlinkProblem(
        401, "missing-authentication", "Invalid authorization",
        fmt::format("send a token of shorty's as {}", is_in_query ? "apiKey" : "X-Api-Key"),
        expected);
  }
  Gatekeeper& gate = call.site.gate;
  std::optional<Caller> caller = gate.authenticator().by_token(key, TokenKind::api);
  if (!caller) {
    require_within_limit(gate.failed_sign_ins(), gate.client_key(call.received), "failed sign-ins",
                         response);
    throw ShlinkProblem(401, "invalid-api-key", "Invalid API key",
                        "the key is no token of shorty's, or is expired or revoked");
  }
  call.logged_user = caller->user;
  require_within_limit(gate.calls(), caller->token_id, "calls", response);
  return std::move(*caller);
}

void answer_preflight(const Call& call, const std::string& methods, Response& response) {
  set_status(response, 204);
  set_header(response, "Allow", methods);
  // A page can read why a path is wrong only if it may ask.
  set_header(response, "Access-Control-Allow-Methods",
             methods.empty() ? "GET, POST, PUT, PATCH, DELETE" : methods);
  set_header(response, "Access-Control-Allow-Headers",
             call.header("Access-Control-Request-Headers").value_or("X-Api-Key, Content-Type"));
  set_header(response, "Access-Control-Max-Age", "3600");
}

void run_shlink_route(const Call& call, Response& response) {
  const std::string_view method = call.received.method;
  const RouteMatch match = match_route(method, shlink_route_path(call.path), all_shlink_routes());
  if (method == "OPTIONS") return answer_preflight(call, match.other_methods, response);
  if (match.route == nullptr && match.other_methods.empty())
    fail(ErrorCode::not_found, "Shlink's API has no route {}", quote(call.path));
  if (match.route == nullptr) {
    set_header(response, "Allow", match.other_methods);
    throw ShlinkProblem(405, "method-not-allowed", "Method not allowed",
                        "this route takes " + match.other_methods);
  }
  Call routed{call.site,        call.request, call.received,    call.path,
              match.parameters, {},           call.logged_user, call.exchange};
  if (match.route->access == Access::caller)
    routed.caller = shlink_caller(call, *match.route, response);
  match.route->handler(routed, response);
}

void answer_shlink(const Call& call, Response& response) {
  try {
    run_shlink_route(call, response);
  } catch (const ShlinkProblem& problem) {
    problem.send(response);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) throw;
    ShlinkProblem(error).send(response);
  }
  allow_any_origin(call.received, response);
}

}  // namespace

bool is_for_shlink_api(const Request& request, std::string_view path) {
  if (!path.starts_with("/rest/")) return path.starts_with("/api/shlink/");
  return request.method == "OPTIONS" || request.has_header("X-Api-Key") ||
         has_key_parameter(request.query);
}

bool is_shlink_path(std::string_view path) { return !shlink_resource(path).empty(); }

const Route& shlink_route(std::string_view method, std::string_view path) {
  static const Route reading{.pattern = "/rest/{path}",
                             .access = Access::open,
                             .lane = Lane::read,
                             .handler = answer_shlink};
  static const Route writing{.pattern = reading.pattern,
                             .access = Access::open,
                             .lane = Lane::write,
                             .handler = answer_shlink};
  const Route* route = match_route(method, shlink_route_path(path), all_shlink_routes()).route;
  return route != nullptr && route->lane == Lane::write ? writing : reading;
}

void allow_any_origin(const Request& request, Response& response) {
  if (request.has_header("Origin")) set_header(response, "Access-Control-Allow-Origin", "*");
}

}  // namespace shorty
