#pragma once

#include <optional>
#include <string_view>

#include "shorty/http/transport/request.h"

namespace shorty {

/// How a request's body is sent.
struct BodyFraming {
  std::uint64_t length = 0;
  bool chunked = false;
  bool awaits_continue = false;
};

/// Reads a head, whose lines all end in CRLF, into views of it. Anything that two servers could
/// read differently is refused.
std::optional<Refusal> read_request_head(std::string_view head, Request& request,
                                         BodyFraming& body);

}  // namespace shorty
