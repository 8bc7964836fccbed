#include "shorty/http/auth/cookies.h"

#include <fmt/core.h>

#include "shorty/base/time/clock.h"

namespace shorty {

std::string_view Cookie::in(const Request& request) const {
  for (std::string_view cookie : split(request.header("Cookie"), ';')) {
    if (trim(take_until(cookie, '=')) == name) return trim(cookie);
  }
  return {};
}

void Cookie::set(const Request& request, const BaseUrl& base_url, Response& response,
                 std::string_view value, std::int64_t life_ms) const {
  const bool secure = request.over_tls || base_url.is_https();
  add_header(
      response, "Set-Cookie",
      fmt::format("{}={}; Path={}{}; Max-Age={}; HttpOnly; SameSite={}{}", name, value,
                  base_url.path(), path, life_ms / kSecondMs, same_site, secure ? "; Secure" : ""));
}

}  // namespace shorty
