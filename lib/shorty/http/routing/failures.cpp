#include "shorty/http/routing/failures.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/routing/route.h"
#include "shorty/web/pages.h"

namespace shorty {
namespace {

std::string page_for(const Error& error, std::string_view prefix) {
  switch (error.code()) {
    case ErrorCode::not_found: return not_found_page(prefix);
    case ErrorCode::gone: return gone_page(prefix, error.what());
    case ErrorCode::unavailable: return try_again_page(prefix);
    default: return failure_page(prefix, error.what());
  }
}

}  // namespace

bool wants_page(const Request& request, const BaseUrl& base_url) {
  if (request.path.empty() || !contains(request.header("Accept"), "text/html")) return false;
  const std::string_view path = base_url.strip_path(request.path);
  return is_link_path(path) || path == "/" || path.starts_with("//") || path.starts_with("/-/");
}

void send_failure(const Request& request, const BaseUrl& base_url, const Error& error,
                  Response& response, int status) {
  if (status == 0) status = http_status(error.code());
  // A page replaces the problem's body, and keeps headers such as Retry-After.
  send_problem(response, error, status);
  if (wants_page(request, base_url)) send_page(response, status, page_for(error, base_url.path()));
}

void send_wrong_method(const Request& request, const BaseUrl& base_url, const std::string& allowed,
                       Response& response) {
  const std::string detail =
      fmt::format("this route takes {}, not {}", allowed, quote(request.method));
  send_failure(request, base_url, {ErrorCode::invalid, detail}, response, 405);
  set_header(response, "Allow", allowed);
}

}  // namespace shorty
