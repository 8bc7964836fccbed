#pragma once

#include <optional>
#include <string_view>

#include "shorty/http/transport/request.h"

// What a request's head must mean, beyond the grammar that RequestParser checks.

namespace shorty {

inline constexpr Refusal kLengthIsNoNumber{400, "Content-Length is not a number"};
inline constexpr Refusal kSeveralLengths{400, "the body's length is given more than once"};

/// Sets the request's path and query. Its method must be set already.
std::optional<Refusal> read_target(std::string_view target, Request& request);

/// Refuses a bad Host, and any framing that two servers could read differently.
std::optional<Refusal> check_headers(const Request& request);

}  // namespace shorty
