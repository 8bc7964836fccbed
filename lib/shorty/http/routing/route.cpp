#include "shorty/http/routing/route.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/routing/routes.h"
#include "shorty/links/keys/alias.h"

namespace shorty {
namespace {

/// The path's parameters, if it fits the pattern.
std::optional<Parameters> fit(std::string_view pattern, std::string_view path) {
  Parameters parameters;
  for (auto open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    if (!path.starts_with(take_until(pattern, '{'))) return std::nullopt;
    path.remove_prefix(open);
    const std::string_view segment = path.substr(0, path.find('/'));
    if (segment.empty()) return std::nullopt;
    parameters.add(std::string(take_until(pattern, '}')), percent_decode(segment));
    path.remove_prefix(segment.size());
  }
  return pattern == path ? std::optional(std::move(parameters)) : std::nullopt;
}

}  // namespace

const Routes& all_routes() {
  static const Routes routes = [] {
    Routes all;
    for (const Routes& group :
         {endpoint_routes(), id_routes(), session_routes(), oidc_routes(), system_routes(),
          search_routes(), page_routes(), yourls_routes(), transfer_routes()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return routes;
}

RouteMatch match_route(std::string_view method, std::string_view path, const Routes& routes) {
  RouteMatch match;
  for (const Route& route : routes) {
    std::optional<Parameters> parameters = fit(route.pattern, path);
    if (!parameters) continue;
    if (route.method == method || (route.method == "GET" && method == "HEAD")) {
      return {&route, std::move(*parameters), {}};
    }
    if (!match.other_methods.empty()) match.other_methods += ", ";
    match.other_methods += route.method == "GET" ? "GET, HEAD" : route.method;
  }
  return match;
}

bool is_link_path(std::string_view path) {
  // Other shorteners generate the keys `r` and `api`, and no route needs those bare paths.
  if (path.starts_with("/r/") || path == "/r" || path == "/api" || path == "/api/") return true;
  const std::string_view first = path.substr(1, path.find('/', 1) - 1);
  return !first.empty() && !path.starts_with("/-/") &&
         !(is_reserved_name(first) && first == to_lower(first));
}

}  // namespace shorty
