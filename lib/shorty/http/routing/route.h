#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/http/routing/node_role.h"
#include "shorty/http/routing/replies.h"
#include "shorty/service/session.h"

namespace shorty {

class Gatekeeper;
class Redirector;
class RequestMetrics;
class VisitBuffer;

/// What all handlers share.
struct Site {
  Service& service;
  const BaseUrl& base_url;
  Gatekeeper& gate;
  Redirector& redirector;
  VisitBuffer& visits;
  RequestMetrics& metrics;
  /// How long a shared cache may keep a redirect; 0 for not at all.
  std::int64_t cdn_ttl_ms;
  NodeRole role;
  /// It has been told to stop, and serves on until the load balancer has noticed.
  std::atomic<bool> draining{false};
};

/// One request, as its handler sees it.
struct Call {
  Site& site;
  const Request& request;
  /// Without the base URL's path.
  std::string_view path;
  /// The decoded segment that stands where the route's pattern has braces.
  std::string parameter;
  /// The body's fields, if the route takes a form.
  Parameters form;
  /// Set unless the route is open.
  Caller caller;

  [[nodiscard]] Session session() const { return {site.service, caller}; }
  [[nodiscard]] Parameters query() const { return Parameters(request.query); }

  /// The body, whatever its content type says. An empty one is an empty object.
  [[nodiscard]] Json json() const { return parse_json(request.body.empty() ? "{}" : request.body); }

  /// The base URL's path if the request came with it, so that a page can name its assets.
  [[nodiscard]] std::string_view path_prefix() const {
    return path == request.path ? std::string_view() : site.base_url.path();
  }
};

enum class Access { open, caller };

/// Where a handler runs. Each lane has its own threads, so that one that is stuck stops no other.
enum class Lane {
  /// On the event loop: for handlers that use neither the store nor much time.
  loop,
  lookup,
  read,
  write,
  password,
  health,
};

struct Route {
  /// GET also takes HEAD.
  std::string_view method;
  /// Such as `/api/v1/links/{key}`, with one pair of braces at most.
  std::string_view pattern;
  Access access;
  Lane lane;
  /// An Error that it throws becomes a problem reply.
  void (*handler)(const Call& call, Response& response);
  bool takes_form = false;
  /// The one role that serves it, or `all` for every node.
  NodeRole role = NodeRole::create;
};

using Routes = std::vector<Route>;

/// Every route but the short links themselves.
const Routes& all_routes();

struct RouteMatch {
  /// Null if no route has both the path and the method.
  const Route* route = nullptr;
  std::string parameter;
  /// The path's other methods, as an Allow header lists them.
  std::string other_methods;
};

RouteMatch match_route(std::string_view method, std::string_view path);

/// Whether a path is a short link's, and so no route's.
bool is_link_path(std::string_view path);

}  // namespace shorty
