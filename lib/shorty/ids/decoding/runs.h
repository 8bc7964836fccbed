#pragma once

#include <string_view>

#include "shorty/base/text/text.h"

// A *run* is a stretch of letters, digits, hyphens and underscores. Every ID lies within one.

namespace shorty {

constexpr bool is_run_character(char c) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '_';
}

/// Shorter runs hold no ID.
inline constexpr std::size_t kShortestId = 10;

/// The first run from `start` on that is long enough to hold an ID. Empty if there is none.
std::string_view next_run(std::string_view text, std::size_t start);

}  // namespace shorty
