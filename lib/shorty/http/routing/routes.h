#pragma once

#include "shorty/http/routing/route.h"
#include "shorty/service/redirect/redirector.h"

namespace shorty {

Routes endpoint_routes();
Routes id_routes();
Routes session_routes();
Routes system_routes();
Routes search_routes();
Routes page_routes();
Routes yourls_routes();

/// GET and POST on a short link, for all that Redirector::try_quickly leaves.
const Route& visit_route();
const Route& password_route();

/// What every link takes, as an Allow header lists it.
inline constexpr const char* kLinkMethods = "GET, HEAD, POST";

/// GET and HEAD, and the methods that only a 307 or 308 link passes on.
bool is_visit_method(std::string_view method);

Visit visit_of(const Site& site, const Request& request, std::string_view path);

/// The Cache-Control header of a redirect.
std::string cache_control(const VisitOutcome& outcome, std::int64_t cdn_ttl_ms, UnixMs now);

}  // namespace shorty
