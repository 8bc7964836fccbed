#pragma once

#include <string_view>

#include "shorty/http/routing/route.h"

namespace shorty {

// Shlink's REST API is at /api/shlink/rest/, and at /rest/, which it shares with the short links.
// The paths here are without the base URL's.

/// Whether a request is for this API, whatever links there are. It holds for any that may carry a
/// key, so that no link can pass one on.
bool is_for_shlink_api(const Request& request, std::string_view path);

/// Whether this API answers a path that no link takes.
bool is_shlink_path(std::string_view path);

/// Takes all its requests, on the lane that suits this one, so that even a wrong path gets Shlink's
/// kind of error.
const Route& shlink_route(std::string_view method, std::string_view path);

/// Any page may read the replies, since only a key opens them.
void allow_any_origin(const Request& request, Response& response);

}  // namespace shorty
