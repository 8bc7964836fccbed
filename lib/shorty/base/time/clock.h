#pragma once

#include <cstdint>

namespace shorty {

/// Milliseconds since 1970-01-01T00:00:00Z.
using UnixMs = std::int64_t;

inline constexpr std::int64_t kSecondMs = 1000;
inline constexpr std::int64_t kMinuteMs = 60 * kSecondMs;
inline constexpr std::int64_t kHourMs = 60 * kMinuteMs;
inline constexpr std::int64_t kDayMs = 24 * kHourMs;

/// The source of time and of waiting. Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;

  /// The wall clock, which can step back.
  [[nodiscard]] virtual UnixMs now() const = 0;

  /// Microseconds from an arbitrary start; never steps back.
  [[nodiscard]] virtual std::int64_t steady_us() const = 0;

  virtual void sleep_ms(std::int64_t duration_ms) = 0;

  [[nodiscard]] std::int64_t steady_ms() const { return steady_us() / 1000; }
};

Clock& system_clock();

}  // namespace shorty
