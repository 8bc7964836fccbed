#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shorty/base/time/clock.h"

namespace shorty {

/// A number, read as a time and not as an ID.
struct ClockReading {
  /// Such as `a Unix time in seconds`.
  std::string_view kind;
  UnixMs time = 0;
};

/// Empty unless `number` looks like what some clock said. Where real IDs have the same size, as
/// with nanoseconds, only the last few years count.
std::optional<ClockReading> as_clock_reading(std::uint64_t number, UnixMs now);

}  // namespace shorty
