#include "shorty/base/time/times.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

struct Unit {
  char letter;
  std::int64_t ms;
};

constexpr std::array<Unit, 6> kUnits{{{'y', 365 * kDayMs},
                                      {'w', 7 * kDayMs},
                                      {'d', kDayMs},
                                      {'h', kHourMs},
                                      {'m', kMinuteMs},
                                      {'s', kSecondMs}}};
constexpr std::int64_t kLongestDurationMs = kDayMs * 365 * 1000;

// As seconds this is the year 5138, and as milliseconds 1973.
constexpr std::uint64_t kFirstUnixMs = 100'000'000'000;

// Smaller numbers are before 1974, and far more likely a year, a date or a count of days.
constexpr std::uint64_t kFirstUnixSeconds = 100'000'000;

bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || !contains(characters, text.front())) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_number(std::string_view& text, std::size_t width, int& number) {
  const auto value = text.size() < width ? std::nullopt : parse_unsigned(text.substr(0, width));
  if (!value) return false;
  number = static_cast<int>(*value);
  text.remove_prefix(width);
  return true;
}

bool take_time_of_day(std::string_view& text, CivilTime& time) {
  const std::size_t hour_width = text.find(':') == 1 ? 1 : 2;
  if (!take_number(text, hour_width, time.hour) || !take_one_of(text, ":") ||
      !take_number(text, 2, time.minute)) {
    return false;
  }
  if (!take_one_of(text, ":")) return true;
  if (!take_number(text, 2, time.second)) return false;
  if (!take_one_of(text, ".,")) return true;
  std::string fraction(take_digits(text));
  if (fraction.empty()) return false;
  fraction.resize(3, '0');
  time.millisecond = std::stoi(fraction);
  return true;
}

std::optional<std::int64_t> parse_offset_ms(std::string_view text) {
  if (equal_ignoring_case(text, "z") || equal_ignoring_case(text, "utc")) return 0;
  const int sign = text.starts_with('-') ? -1 : 1;
  int hours = 0;
  int minutes = 0;
  if (!take_one_of(text, "+-") || !take_number(text, 2, hours)) return std::nullopt;
  if ((take_one_of(text, ":") || !text.empty()) && !take_number(text, 2, minutes)) {
    return std::nullopt;
  }
  if (!text.empty() || hours > 23 || minutes > 59) return std::nullopt;
  return sign * (hours * kHourMs + minutes * kMinuteMs);
}

UnixMs from_local(const CivilTime& time) {
  std::tm fields{};
  fields.tm_year = time.year - 1900;
  fields.tm_mon = time.month - 1;
  fields.tm_mday = time.day;
  fields.tm_hour = time.hour;
  fields.tm_min = time.minute;
  fields.tm_sec = time.second;
  fields.tm_isdst = -1;
  return std::mktime(&fields) * kSecondMs + time.millisecond;
}

}  // namespace

std::optional<UnixMs> from_civil(const CivilTime& time, Zone zone) {
  const auto within = [](int value, int min, int max) { return value >= min && value <= max; };
  if (!within(time.year, 1, 9999) || !within(time.month, 1, 12) || !within(time.day, 1, 31) ||
      !within(time.hour, 0, 23) || !within(time.minute, 0, 59) || !within(time.second, 0, 60)) {
    return std::nullopt;
  }
  const auto date = std::chrono::year(time.year) / time.month / time.day;
  if (!date.ok()) return std::nullopt;
  if (zone == Zone::local) return from_local(time);
  return std::chrono::sys_days(date).time_since_epoch().count() * kDayMs + time.hour * kHourMs +
         time.minute * kMinuteMs + time.second * kSecondMs + time.millisecond;
}

CivilTime to_civil_utc(UnixMs time) {
  const std::chrono::sys_time<std::chrono::milliseconds> instant{std::chrono::milliseconds(time)};
  const auto midnight = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(midnight);
  const std::int64_t ms = (instant - midnight).count();
  return {.year = static_cast<int>(date.year()),
          .month = static_cast<int>(static_cast<unsigned>(date.month())),
          .day = static_cast<int>(static_cast<unsigned>(date.day())),
          .hour = static_cast<int>(ms / kHourMs),
          .minute = static_cast<int>(ms / kMinuteMs % 60),
          .second = static_cast<int>(ms / kSecondMs % 60),
          .millisecond = static_cast<int>(ms % kSecondMs)};
}

std::optional<UnixMs> parse_date_time(std::string_view text, Zone zone) {
  CivilTime time;
  if (!take_number(text, 4, time.year) || !take_one_of(text, "-") ||
      !take_number(text, 2, time.month) || !take_one_of(text, "-") ||
      !take_number(text, 2, time.day)) {
    return std::nullopt;
  }
  if (!text.empty() && !(take_one_of(text, "Tt ") && take_time_of_day(text, time))) {
    return std::nullopt;
  }
  if (text.empty()) return from_civil(time, zone);
  const auto offset_ms = parse_offset_ms(trim(text));
  const auto as_utc = from_civil(time, Zone::utc);
  if (!offset_ms || !as_utc) return std::nullopt;
  return *as_utc - *offset_ms;
}

std::optional<std::int64_t> parse_duration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::int64_t total_ms = 0;
  for (const Unit& unit : kUnits) {
    std::string_view rest = text;
    const auto count = parse_unsigned(take_digits(rest));
    if (!count || !rest.starts_with(unit.letter)) continue;
    if (*count > static_cast<std::uint64_t>((kLongestDurationMs - total_ms) / unit.ms)) break;
    total_ms += static_cast<std::int64_t>(*count) * unit.ms;
    text = rest.substr(1);
  }
  return text.empty() ? std::optional(total_ms) : std::nullopt;
}

TimeInput parse_time(std::string_view text, Zone zone) {
  text = trim(text);
  if (const auto duration_ms = parse_duration(text)) return {*duration_ms, true};
  std::optional<UnixMs> time = parse_date_time(text, zone);
  if (const auto number = parse_unsigned(text); number >= kFirstUnixSeconds) {
    const std::uint64_t ms = *number < kFirstUnixMs ? *number * 1000 : *number;
    time = static_cast<UnixMs>(std::min<std::uint64_t>(ms, kLatestTime + 1));
  }
  if (!time) {
    fail(ErrorCode::invalid,
         "{} is not a time; use a date (2030-01-31, 2030-01-31T09:00:00Z), Unix seconds, or a "
         "duration up to 1000y (90s, 15m, 12h, 7d, 2w, 1h30m)",
         quote(text));
  }
  if (*time < 0 || *time > kLatestTime) {
    fail(ErrorCode::invalid, "the time {} is outside the years 1970 to 9999", quote(text));
  }
  return {*time, false};
}

std::string format_time(UnixMs time) {
  const CivilTime t = to_civil_utc(time);
  // Room for any year. Padding costs far less here than in a string that grows.
  std::array<char, 48> text{};
  return {text.data(),
          fmt::format_to(text.data(), FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z"),
                         t.year, t.month, t.day, t.hour, t.minute, t.second, t.millisecond)};
}

std::string format_time(const TimeInput& input) {
  return input.relative ? fmt::format("{}s", input.ms / kSecondMs) : format_time(input.ms);
}

std::string format_date(UnixMs time) {
  const std::string text = format_time(time);
  return text.substr(0, text.find('T'));
}

std::string format_duration(std::int64_t duration_ms) {
  if (duration_ms < kSecondMs) return fmt::format("{}ms", duration_ms);
  std::vector<std::string> parts;
  int units_left = 2;
  for (const Unit& unit : kUnits) {
    if (unit.letter == 'w' || (parts.empty() && duration_ms < unit.ms)) continue;
    if (duration_ms >= unit.ms)
      parts.push_back(std::to_string(duration_ms / unit.ms) + unit.letter);
    duration_ms %= unit.ms;
    if (--units_left == 0) break;
  }
  return join(parts, " ");
}

}  // namespace shorty
