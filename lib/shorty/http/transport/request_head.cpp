#include "shorty/http/transport/request_head.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::array<bool, 256> kTokenBytes = [] {
  std::array<bool, 256> bytes{};
  for (char c = '!'; c <= '~'; ++c) {
    bytes.at(static_cast<std::size_t>(c)) = !contains("\"(),/:;<=>?@[\\]{}", c);
  }
  return bytes;
}();

bool is_token(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return kTokenBytes[static_cast<unsigned char>(c)];
  });
}

/// Counts the bytes below `first_allowed`, and DEL.
std::size_t count_controls(std::string_view text, unsigned char first_allowed) {
  const auto is_control = [&](char c) {
    return static_cast<std::uint8_t>(
        static_cast<int>(static_cast<unsigned char>(c) < first_allowed) |
        static_cast<int>(c == 0x7F));
  };
  // Compilers turn a loop of fixed length without branches into vector instructions.
  constexpr std::size_t kBlock = 32;
  std::size_t count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    std::uint8_t in_block = 0;
    for (std::size_t i = 0; i < kBlock; ++i) in_block += is_control(text[i]);
    count += in_block;
  }
  for (const char c : text) count += is_control(c);
  return count;
}

std::string_view take_line(std::string_view& head) {
  std::string_view line = take_until(head, '\n');
  line.remove_suffix(1);
  return line;
}

std::optional<Refusal> read_request_line(std::string_view line, Request& request) {
  request.method = take_until(line, ' ');
  std::string_view target = take_until(line, ' ');
  request.is_http_1_0 = line == "HTTP/1.0";
  if (!is_token(request.method) || count_controls(target, '!') > 0 ||
      (!request.is_http_1_0 && line != "HTTP/1.1")) {
    return Refusal{400, "the request line is not like 'GET /path HTTP/1.1'"};
  }
  request.names_host = !target.starts_with('/');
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

bool lists(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    if (equal_ignoring_case(trim(take_until(list, ',')), word)) return true;
  }
  return false;
}

std::optional<Refusal> read_framing(Request& request, BodyFraming& body) {
  int hosts = 0;
  int lengths = 0;
  bool close = false;
  bool keep_alive = !request.is_http_1_0;
  for (const auto& [name, value] : request.headers) {
    const auto is = [&name = name](std::string_view wanted) {
      return name.size() == wanted.size() && equal_ignoring_case(name, wanted);
    };
    if (is("host")) {
      ++hosts;
    } else if (is("content-length")) {
      if (!is_digits(value)) return Refusal{400, "Content-Length is not a number"};
      body.length = parse_unsigned(value).value_or(UINT64_MAX);
      ++lengths;
    } else if (is("transfer-encoding")) {
      if (request.is_http_1_0 || !equal_ignoring_case(value, "chunked")) {
        return Refusal{400, "the only Transfer-Encoding is chunked, in HTTP/1.1"};
      }
      body.chunked = true;
      ++lengths;
    } else if (is("connection")) {
      close |= lists(value, "close");
      keep_alive |= lists(value, "keep-alive");
    } else if (is("expect")) {
      body.awaits_continue = !request.is_http_1_0 && equal_ignoring_case(value, "100-continue");
    }
  }
  if (lengths > 1) return Refusal{400, "the body's length is given more than once"};
  if (hosts > 1 || (hosts == 0 && !request.is_http_1_0)) {
    return Refusal{400, "the request must have one Host header"};
  }
  request.keep_alive = keep_alive && !close;
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> read_request_head(std::string_view head, Request& request,
                                         BodyFraming& body) {
  body = {};
  request.headers.clear();
  const std::size_t controls = count_controls(head, ' ');
  std::size_t line_end_bytes = 4;
  const std::string_view whole = head;
  if (const auto refusal = read_request_line(take_line(head), request)) return refusal;
  for (std::string_view line = take_line(head); !line.empty(); line = take_line(head)) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || !is_token(line.substr(0, colon))) {
      return Refusal{400, "a header is not like 'Name: value'"};
    }
    request.headers.push_back({line.substr(0, colon), trim(line.substr(colon + 1))});
    line_end_bytes += 2;
  }
  if (controls != line_end_bytes &&
      controls !=
          line_end_bytes + static_cast<std::size_t>(std::count(whole.begin(), whole.end(), '\t'))) {
    return Refusal{400, "a header has a control character"};
  }
  return read_framing(request, body);
}

}  // namespace shorty
