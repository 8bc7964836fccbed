#include "shorty/http/routing/replies.h"

#include "shorty/base/json/json_writer.h"
#include "shorty/http/transport/reply_head.h"

namespace shorty {

int http_status(ErrorCode code) {
  switch (code) {
    case ErrorCode::not_found: return 404;
    case ErrorCode::invalid: return 400;
    case ErrorCode::conflict: return 409;
    case ErrorCode::gone: return 410;
    case ErrorCode::denied: return 403;
    case ErrorCode::rate_limited: return 429;
    case ErrorCode::unavailable: break;
  }
  return 503;
}

void send_json(Response& response, int status, std::string json) {
  set_status(response, status);
  set_body(response, "application/json", std::move(json) + '\n');
}

void send_problem(Response& response, const Error& error, int status) {
  if (status == 0) status = http_status(error.code());
  JsonWriter problem;
  problem.string("type", "about:blank")
      .string("title", status_title(status))
      .integer("status", status)
      .string("code", code_name(error.code()))
      .string("detail", error.what());
  if (!error.field().empty()) problem.string("field", error.field());
  set_status(response, status);
  set_body(response, "application/problem+json", problem.finish() + '\n');
  if (status == 401) set_header(response, "WWW-Authenticate", "Bearer realm=\"shorty\"");
  if (status == 503) set_header(response, "Retry-After", "1");
}

void send_rate_limited(Response& response, std::string_view limit, std::int64_t wait_s) {
  send_problem(response, {ErrorCode::rate_limited,
                          fmt::format("over the limit of {}; try again in {} s", limit, wait_s)});
  set_header(response, "Retry-After", std::to_string(wait_s));
}

void send_page(Response& response, int status, std::string html) {
  set_status(response, status);
  set_body(response, "text/html; charset=utf-8", std::move(html));
  // No form-action: browsers apply it to the redirect that follows a password form.
  set_header(response, "Content-Security-Policy",
             "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
             "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'");
  set_header(response, "Referrer-Policy", "same-origin");
}

}  // namespace shorty
