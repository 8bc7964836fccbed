#include "shorty/transfer/formats/cell_times.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/transfer/formats/columns.h"

namespace shorty {
namespace {

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
  const auto size = std::find_if_not(text.begin(), text.end(), belongs) - text.begin();
  const std::string_view run = text.substr(0, static_cast<std::size_t>(size));
  text.remove_prefix(run.size());
  return run;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// -1, which no field of a date allows, unless it has one to four digits.
int number_of(std::string_view digits) {
  return digits.empty() || digits.size() > 4 ? -1
                                             : static_cast<int>(parse_unsigned(digits).value_or(0));
}

void skip_spaces(std::string_view& text) {
  // Browsers put no-break spaces before AM and PM.
  while (take(text, " ") || take(text, "\u00A0") || take(text, "\u202F")) {
  }
}

/// Skips what stands between the parts of a date, such as a weekday or the `th` of `4th`.
void skip_filler(std::string_view& text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    skip_spaces(text);
    take_while(text, [](char c) { return contains(",./-", c); });
    std::string_view rest = text;
    const std::string_view word = take_while(rest, is_letter);
    if (!word.empty() &&
        is_one_of(word,
                  "t at of st nd rd th mon tue tues wed thu thur thurs fri sat sun monday tuesday "
                  "wednesday thursday friday saturday sunday")) {
      text = rest;
    }
  }
}

std::optional<SpelledTime> from_number(std::string_view whole, std::string_view fraction) {
  constexpr double kSerialOf1970 = 25'569;
  if (whole.size() == 8 && fraction.empty()) {
    return SpelledTime{
        {number_of(whole.substr(0, 4)), number_of(whole.substr(4, 2)), number_of(whole.substr(6))}};
  }
  if (whole.size() != 5 && (whole.size() < 9 || whole.size() > 13)) return std::nullopt;
  fraction = fraction.substr(0, 12);
  const double number = static_cast<double>(parse_unsigned(whole).value_or(0)) +
                        static_cast<double>(parse_unsigned(fraction).value_or(0)) /
                            std::pow(10.0, static_cast<double>(fraction.size()));
  if (whole.size() == 5) {
    return SpelledTime{to_civil_utc(std::llround((number - kSerialOf1970) * 86'400) * kSecondMs)};
  }
  return SpelledTime{to_civil_utc(std::llround(whole.size() < 12 ? number * 1000 : number)), 0};
}

bool take_time_of_day(std::string_view& text, CivilTime& time) {
  time.hour = number_of(take_while(text, is_digit));
  if (!take(text, ":")) return false;
  time.minute = number_of(take_while(text, is_digit));
  if (take(text, ":")) {
    time.second = number_of(take_while(text, is_digit));
    if (take(text, ".") || take(text, ",")) {
      std::string fraction(take_while(text, is_digit));
      fraction.resize(3, '0');
      time.millisecond = number_of(fraction);
    }
  }
  skip_spaces(text);
  const bool afternoon = take(text, "pm") || take(text, "p.m.");
  if (afternoon || take(text, "am") || take(text, "a.m.")) {
    if (time.hour < 1 || time.hour > 12) return false;
    time.hour = time.hour % 12 + (afternoon ? 12 : 0);
  }
  return true;
}

int year_of(std::string_view digits) {
  const int year = number_of(digits);
  if (digits.size() == 2) return year + (year < 70 ? 2000 : 1900);
  return digits.size() == 4 ? year : -1;
}

/// Those that mean one offset. CST, IST and BST each have several.
std::optional<std::int64_t> offset_of_zone(std::string_view abbreviation) {
  constexpr auto kZones =
      std::to_array<std::pair<std::string_view, int>>({{"hst", -10},
                                                       {"akst", -9},
                                                       {"pst akdt", -8},
                                                       {"pdt mst", -7},
                                                       {"mdt", -6},
                                                       {"est cdt", -5},
                                                       {"edt", -4},
                                                       {"ut wet", 0},
                                                       {"cet mez west", 1},
                                                       {"cest mesz eet sast", 2},
                                                       {"eest msk", 3},
                                                       {"sgt hkt awst", 8},
                                                       {"jst kst", 9},
                                                       {"aest", 10},
                                                       {"aedt", 11},
                                                       {"nzst", 12},
                                                       {"nzdt", 13}});
  for (const auto& [names, hours] : kZones) {
    if (is_one_of(abbreviation, names)) return hours * kHourMs;
  }
  return std::nullopt;
}

/// Puts the year of `Mon Jan 15 10:30:00 UTC 2024`, as date(1) and Java write it, before the time.
void move_late_year(std::string& text) {
  const std::size_t colon = text.find(':');
  const std::size_t year = text.rfind(' ');
  if (colon == std::string::npos || year == std::string::npos || year < colon ||
      text.size() - year != 5 || !is_digits(std::string_view(text).substr(year + 1))) {
    return;
  }
  const std::size_t time = text.rfind(' ', colon);
  if (time == std::string::npos) return;
  std::rotate(text.begin() + static_cast<std::ptrdiff_t>(time),
              text.begin() + static_cast<std::ptrdiff_t>(year), text.end());
}

bool take_date(std::string_view& text, SpelledTime& time) {
  std::vector<std::string_view> numbers;
  int month = 0;
  while (numbers.size() < (month == 0 ? 3U : 2U)) {
    skip_filler(text);
    if (const std::string_view digits = take_while(text, is_digit); !digits.empty()) {
      numbers.push_back(digits);
      continue;
    }
    if (month != 0 || numbers.size() == 2) return false;
    month = month_named(take_while(text, is_letter));
    if (month == 0) return false;
  }
  const bool year_first = numbers.front().size() == 4;
  time.civil.year = year_of(year_first ? numbers.front() : numbers.back());
  time.civil.day = number_of(year_first ? numbers.back() : numbers.front());
  time.civil.month = month != 0 ? month : number_of(numbers[1]);
  time.has_open_order = month == 0 && !year_first;
  return true;
}

}  // namespace

std::optional<DateOrder> SpelledTime::evident_order() const {
  if (!has_open_order || (civil.day > 12) == (civil.month > 12) ||
      std::max(civil.day, civil.month) > 31) {
    return std::nullopt;
  }
  return civil.day > 12 ? DateOrder::day_first : DateOrder::month_first;
}

bool SpelledTime::is_ambiguous() const {
  return has_open_order && civil.day != civil.month && std::max(civil.day, civil.month) <= 12 &&
         std::min({civil.day, civil.month, civil.year}) > 0;
}

DateOrder read_date_order(std::string_view text) {
  if (text != "dmy" && text != "mdy") {
    fail(ErrorCode::invalid, "--date-order must be dmy or mdy, not {}", quote(text));
  }
  return text == "dmy" ? DateOrder::day_first : DateOrder::month_first;
}

int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> kMonths{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto* const found = std::find_if(
      kMonths.begin(), kMonths.end(),
      [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == kMonths.end() ? 0 : static_cast<int>(found - kMonths.begin()) + 1;
}

std::optional<std::int64_t> read_offset_ms(std::string_view text) {
  const std::string lower = to_lower(text);
  text = lower;
  if ((take(text, "z") || take(text, "utc") || take(text, "gmt")) && text.empty()) return 0;
  const bool behind = take(text, "-");
  if (!behind && !take(text, "+")) return std::nullopt;
  const std::string_view digits = take_while(text, is_digit);
  int hours = number_of(digits);
  int minutes = take(text, ":") ? number_of(take_while(text, is_digit)) : 0;
  if (digits.size() == 4) {
    minutes = hours % 100;
    hours /= 100;
  }
  // JavaScript and Go add the zone's name.
  if (!text.empty() && !text.starts_with(' ')) return std::nullopt;
  if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) return std::nullopt;
  return (behind ? -1 : 1) * (hours * kHourMs + minutes * kMinuteMs);
}

std::optional<SpelledTime> read_spelled_time(std::string_view text) {
  std::string lower = to_lower(trim(text));
  move_late_year(lower);
  text = lower;
  std::string_view fraction = text;
  const std::string_view whole = take_while(fraction, is_digit);
  if (fraction.empty() || ((take(fraction, ".") || take(fraction, ",")) && is_digits(fraction))) {
    return from_number(whole, fraction);
  }
  SpelledTime time;
  if (!take_date(text, time)) return std::nullopt;
  if (contains(text, ':')) {
    skip_filler(text);
    if (!take_time_of_day(text, time.civil)) return std::nullopt;
  }
  skip_spaces(text);
  if (text.empty()) return time;
  time.offset_ms = read_offset_ms(text);
  if (!time.offset_ms) time.offset_ms = offset_of_zone(text);
  return time.offset_ms ? std::optional(time) : std::nullopt;
}

}  // namespace shorty
