#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "shorty/base/error.h"

namespace shorty::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n", property);
  std::abort();
}

/// What `parse` returns, or nothing if it refuses its input, which it must do as Error(invalid).
template <typename Parse>
auto accepted(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    require(error.code() == ErrorCode::invalid, "bad input is invalid");
    require(std::string_view(error.what()).find_first_of("\r\n\x1b") == std::string_view::npos,
            "an error is one plain line");
    return std::nullopt;
  }
}

}  // namespace shorty::fuzz
