#include "shorty/ids/decoding/clock_readings.h"

#include <array>

#include "shorty/base/time/times.h"
#include "shorty/ids/decoding/layout.h"

namespace shorty {
namespace {

constexpr std::int64_t kYearMs = 365 * kDayMs;

struct ClockKind {
  std::string_view name;
  TimeScale scale;
  bool has_size_of_ids;
};

constexpr std::array<ClockKind, 6> kClocks{{
    {"a Unix time in seconds", {0, kSecondMs* kNsPerMs}, false},
    {"a Unix time in milliseconds", {0, kNsPerMs}, false},
    {"a Unix time in microseconds", {0, 1000}, false},
    {"a Unix time in nanoseconds", {0, 1}, true},
    {"a Windows file time", {-11'644'473'600'000, 100}, true},
    {"a .NET time in ticks", {-62'135'596'800'000, 100}, true},
}};

/// `20260927010000123`, with up to two more digits of the second.
std::optional<UnixMs> as_calendar_digits(std::uint64_t number) {
  while (number >= 100'000'000'000'000'000) number /= 10;
  const auto take = [&](std::uint64_t range) {
    const auto digits = static_cast<int>(number % range);
    number /= range;
    return digits;
  };
  CivilTime time;
  time.millisecond = take(1000);
  for (int* pair : {&time.second, &time.minute, &time.hour, &time.day, &time.month})
    *pair = take(100);
  time.year = take(10'000);
  return time.year >= 2000 ? from_civil(time, Zone::utc) : std::nullopt;
}

}  // namespace

std::optional<ClockReading> as_clock_reading(std::uint64_t number, UnixMs now) {
  // Many clocks are coarser than their unit, and few IDs end in six zeros.
  const bool is_round = number % 1'000'000 == 0;
  for (const ClockKind& clock : kClocks) {
    const Uint128 elapsed_ns = Uint128{number} * static_cast<Uint128>(clock.scale.tick_ns);
    const auto reaches = [&](UnixMs time) {
      return time < clock.scale.epoch ||
             elapsed_ns >= static_cast<Uint128>(time - clock.scale.epoch) * kNsPerMs;
    };
    const bool is_doubtful = clock.has_size_of_ids && !is_round;
    if (reaches(is_doubtful ? now - 5 * kYearMs : kYear2000) &&
        !reaches(now + (clock.has_size_of_ids ? 1 : 20) * kYearMs)) {
      return ClockReading{clock.name,
                          clock.scale.epoch + static_cast<std::int64_t>(elapsed_ns / kNsPerMs)};
    }
  }
  if (const auto time = as_calendar_digits(number); time && *time < now + kYearMs)
    return ClockReading{"a date and time in digits", *time};
  return std::nullopt;
}

}  // namespace shorty
