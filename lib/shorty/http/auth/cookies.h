#pragma once

#include <cstdint>
#include <string_view>

#include "shorty/http/routing/httplib_adapter.h"
#include "shorty/links/urls/base_url.h"

namespace shorty {

/// One of shorty's cookies. No script can read them.
struct Cookie {
  std::string_view name;
  /// Below the base URL's path.
  std::string_view path;
  std::string_view same_site;

  /// Empty text if the request has none.
  [[nodiscard]] std::string_view in(const Request& request) const;

  /// A life of 0 removes it.
  void set(const Request& request, const BaseUrl& base_url, Response& response,
           std::string_view value, std::int64_t life_ms) const;
};

inline constexpr Cookie kSessionCookie{"shorty_session", "/", "Strict"};

/// Lax, since the browser must bring it back from the provider's site.
inline constexpr Cookie kAttemptCookie{"shorty_sign_in", "/-/oidc/", "Lax"};

}  // namespace shorty
