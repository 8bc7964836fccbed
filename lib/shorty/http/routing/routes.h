#pragma once

#include "shorty/http/routing/route.h"
#include "shorty/service/redirect/redirector.h"

namespace shorty {

Routes endpoint_routes();
Routes id_routes();
Routes transfer_routes();
Routes session_routes();
Routes oidc_routes();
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

/// Whether a visit that found no link gets the plain 404, and not a preview, a page or suggestions.
bool is_strangers_miss(const Site& site, const Request& request, const Visit& visit);

/// The Cache-Control header of a redirect.
std::string cache_control(const VisitOutcome& outcome, std::int64_t cdn_ttl_ms, UnixMs now);

}  // namespace shorty
