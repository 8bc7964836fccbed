#include "shorty/http/transport/request_head.h"

#include <algorithm>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

/// By RFC 3986, which lets the name be empty.
bool is_host_and_port(std::string_view text) {
  const bool is_literal = text.starts_with('[');
  const std::size_t end = text.find(is_literal ? ']' : ':');
  if (is_literal && end == std::string_view::npos) return false;
  const std::string_view host = is_literal ? text.substr(1, end - 1) : text.substr(0, end);
  const std::string_view port = text.substr(host.size() + (is_literal ? 2 : 0));
  const auto is_allowed = [](char c) {
    return is_letter(c) || is_digit(c) || contains(".-_~%!$&'()*+,;=:", c);
  };
  return std::all_of(host.begin(), host.end(), is_allowed) &&
         (port.empty() || port == ":" || (port.starts_with(':') && is_digits(port.substr(1))));
}

std::optional<Refusal> check_transfer_codings(std::string_view codings, bool is_http_1_0) {
  constexpr std::string_view kDetail = "the only Transfer-Encoding is chunked, in HTTP/1.1";
  if (is_http_1_0 || codings.empty()) return Refusal{400, kDetail};
  if (equal_ignoring_case(codings, "chunked")) return std::nullopt;
  while (contains(codings, ',')) {
    // With anything after chunked, the body's end cannot be known.
    if (equal_ignoring_case(trim(take_until(codings, ',')), "chunked"))
      return Refusal{400, kDetail};
  }
  return Refusal{501, kDetail};
}

}  // namespace

std::optional<Refusal> read_target(std::string_view target, Request& request) {
  request.names_host = !target.starts_with('/') && !(target == "*" && request.method == "OPTIONS");
  if (request.names_host) {
    const std::string scheme = to_lower(target.substr(0, 8));
    if (!scheme.starts_with("http://") && scheme != "https://") {
      return Refusal{400, "the request's target is not a path"};
    }
    target.remove_prefix(
        std::min(target.find_first_of("/?", target.find("//") + 2), target.size()));
  }
  target = target.substr(0, target.find('#'));
  request.path = take_until(target, '?');
  if (request.path.empty()) request.path = "/";
  request.query = target;
  return std::nullopt;
}

std::optional<Refusal> check_headers(const Request& request) {
  int hosts = 0;
  int lengths = 0;
  std::optional<Refusal> bad_coding;
  for (const Request::Header& header : request.headers) {
    if (header.is("Host")) {
      if (!is_host_and_port(header.value)) return Refusal{400, "Host is not like 'name:port'"};
      ++hosts;
    } else if (header.is("Content-Length")) {
      if (!is_digits(header.value)) return kLengthIsNoNumber;
      ++lengths;
    } else if (header.is("Transfer-Encoding")) {
      bad_coding = check_transfer_codings(header.value, request.is_http_1_0);
      ++lengths;
    }
  }
  if (lengths > 1) return kSeveralLengths;
  if (hosts > 1 || (hosts == 0 && !request.is_http_1_0)) {
    return Refusal{400, "the request must have one Host header"};
  }
  return bad_coding;
}

}  // namespace shorty
