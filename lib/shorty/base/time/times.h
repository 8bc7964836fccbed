#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/base/time/clock.h"

namespace shorty {

/// 9999-12-31T23:59:59.999Z, the last instant that RFC 3339 can write.
inline constexpr UnixMs kLatestTime = 253'402'300'799'999;

/// The zone of a time that is typed without an offset.
enum class Zone { utc, local };

struct CivilTime {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int millisecond = 0;
};

/// Empty if the calendar has no such date or time of day.
std::optional<UnixMs> from_civil(const CivilTime& time, Zone zone);
CivilTime to_civil_utc(UnixMs time);

/// A time as it was typed: an instant, or a duration that counts from when it is used.
struct TimeInput {
  std::int64_t ms = 0;
  bool relative = false;

  [[nodiscard]] UnixMs at(UnixMs now) const { return relative ? now + ms : ms; }
  bool operator==(const TimeInput&) const = default;
};

/// RFC 3339, a date with or without a time of day, Unix seconds or milliseconds, or a duration.
/// Throws Error(invalid).
TimeInput parse_time(std::string_view text, Zone zone);

/// Only the forms that start with `YYYY-MM-DD`.
std::optional<UnixMs> parse_date_time(std::string_view text, Zone zone);

/// Milliseconds of `90s`, `15m`, `12h`, `7d`, `2w`, `1y` (365 days), or a run such as `1h30m`.
std::optional<std::int64_t> parse_duration(std::string_view text);

/// `2026-09-27T01:00:00.000Z`
std::string format_time(UnixMs time);

/// Text that parse_time reads back as `input`.
std::string format_time(const TimeInput& input);

/// `2026-09-27`, in UTC.
std::string format_date(UnixMs time);

/// The two largest units, for people: `3d 4h`, `6s`, `250ms`.
std::string format_duration(std::int64_t duration_ms);

}  // namespace shorty
