#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/http/routing/call.h"
#include "shorty/http/routing/replies.h"

namespace shorty {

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
  /// For handlers that wait for an identity provider.
  provider,
  /// Imports and exports, which may take minutes.
  bulk,
};

struct Route {
  /// GET also takes HEAD.
  std::string method;
  /// Such as `/api/v1/groups/{group}/members/{user}`. A name in braces stands for one segment.
  std::string pattern;
  Access access;
  Lane lane;
  /// An Error that it throws becomes a problem reply.
  std::function<void(const Call& call, Response& response)> handler;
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
  Parameters parameters;
  /// The path's other methods, as an Allow header lists them.
  std::string other_methods;
};

/// The first of `routes` that fits.
RouteMatch match_route(std::string_view method, std::string_view path,
                       const Routes& routes = all_routes());

/// Whether a path is a short link's, and so no route's.
bool is_link_path(std::string_view path);

}  // namespace shorty
