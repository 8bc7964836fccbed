#include "shorty/http/routing/route.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/routing/routes.h"
#include "shorty/links/alias.h"

namespace shorty {
namespace {

bool fits(std::string_view pattern, std::string_view path, std::string_view& parameter) {
  const std::size_t open = pattern.find('{');
  if (open == std::string_view::npos) return pattern == path;
  if (!path.starts_with(pattern.substr(0, open))) return false;
  path.remove_prefix(open);
  parameter = path.substr(0, path.find('/'));
  return !parameter.empty() &&
         path.substr(parameter.size()) == pattern.substr(pattern.find('}') + 1);
}

}  // namespace

const Routes& all_routes() {
  static const Routes routes = [] {
    Routes all;
    for (const Routes& group : {link_routes(), id_routes(), account_routes(), session_routes(),
                                system_routes(), page_routes(), yourls_routes()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return routes;
}

RouteMatch match_route(std::string_view method, std::string_view path) {
  RouteMatch match;
  for (const Route& route : all_routes()) {
    std::string_view parameter;
    if (!fits(route.pattern, path, parameter)) continue;
    if (route.method == method || (route.method == "GET" && method == "HEAD")) {
      return {&route, percent_decode(parameter), {}};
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
