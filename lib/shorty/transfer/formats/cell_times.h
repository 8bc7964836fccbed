#pragma once

#include <optional>
#include <string_view>

#include "shorty/base/time/times.h"

namespace shorty {

enum class DateOrder { day_first, month_first };

/// `dmy` or `mdy`. Throws Error(invalid).
DateOrder read_date_order(std::string_view text);

/// A time as a file spells it, before its zone and its order of day and month are settled.
struct SpelledTime {
  CivilTime civil;
  /// Empty if it names no zone.
  std::optional<std::int64_t> offset_ms;
  /// It is like `01/02/2024`, and `civil` holds it day first.
  bool has_open_order = false;

  /// The order that it must be in, since the other gives no date.
  [[nodiscard]] std::optional<DateOrder> evident_order() const;
  [[nodiscard]] bool is_ambiguous() const;
};

/// Reads ISO and numeric dates, English month names, 12-hour times, Unix seconds or milliseconds,
/// and spreadsheets' serial days. The calendar is not checked.
std::optional<SpelledTime> read_spelled_time(std::string_view text);

/// `+02:00`, `-0500`, `+2`, `Z`, `UTC` or `GMT+1`.
std::optional<std::int64_t> read_offset_ms(std::string_view text);

/// From 1 to 12 for a lower-case English month or its abbreviation, otherwise 0.
int month_named(std::string_view word);

}  // namespace shorty
