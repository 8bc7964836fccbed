#include "shorty/transfer/import/record_times.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/transfer/formats/cell_values.h"

namespace shorty {
namespace {

constexpr std::array<Field, 4> kTimeFields{Field::created, Field::expires, Field::expires_utc,
                                           Field::starts};

/// A time with the day or the month first; a shortcut past the usual ISO dates.
std::optional<SpelledTime> with_open_order(std::string_view cell) {
  if (cell.size() < 5 || (cell[4] == '-' && cell[1] != '-' && cell[2] != '-')) return std::nullopt;
  return read_spelled_time(cell);
}

std::optional<DateOrder> order_shown_by(const LookAhead& file) {
  std::optional<DateOrder> shown;
  bool agrees = true;
  file.for_each([&](const Record& record) {
    for (const Field field : kTimeFields) {
      const auto time = with_open_order(record[field]);
      const auto order = time ? time->evident_order() : std::nullopt;
      agrees &= !order || !shown || order == shown;
      if (order) shown = order;
    }
    return agrees;
  });
  return agrees ? shown : std::nullopt;
}

/// How Go, MySQL and Chhoto URL write that there is no time.
bool is_zero_time(std::string_view cell) {
  return cell == "0" || cell == "0.0" || cell.starts_with("0000-00-00") ||
         cell.starts_with("0001-01-01");
}

}  // namespace

void RecordTimes::settle_order_for(const Record& record) {
  for (const Field field : kTimeFields) {
    if (order_) return;
    const auto time = with_open_order(record[field]);
    if (!time || !time->is_ambiguous()) continue;
    order_ = order_shown_by(file_);
    if (!order_) {
      fail(ErrorCode::invalid,
           "line {}: the file does not show whether {} has its day or its month first; give "
           "--date-order dmy or --date-order mdy",
           record.line, quote(record[field]));
    }
  }
}

std::optional<UnixMs> RecordTimes::instant_of(SpelledTime time, Field field) {
  if (time.has_open_order && (order_ ? order_ : time.evident_order()) == DateOrder::month_first) {
    std::swap(time.civil.day, time.civil.month);
  }
  if (field == Field::expires_utc && !time.offset_ms) time.offset_ms = 0;
  if (!time.offset_ms && !options_.zone && notes_.wants("(zone)")) {
    notes_.add("(zone)", "times without a zone are read as UTC; --timezone names another");
  }
  if (!time.offset_ms && options_.zone) return options_.zone->instant_of(time.civil);
  const auto instant = from_civil(time.civil, Zone::utc);
  return instant ? std::optional(*instant - time.offset_ms.value_or(0)) : std::nullopt;
}

std::optional<UnixMs> RecordTimes::read(const Record& record, Field field) {
  const std::string& cell = record[field];
  if (means_nothing(cell) || is_zero_time(cell)) return std::nullopt;
  const auto time = read_spelled_time(cell);
  const auto instant = time ? instant_of(*time, field) : std::nullopt;
  if (instant && *instant >= 0 && *instant <= kLatestTime) return instant;
  const bool misordered = time && options_.date_order && time->evident_order() &&
                          time->evident_order() != options_.date_order;
  fail(ErrorCode::invalid, "{} in the column {} {}", quote(cell),
       quote(record.columns->name_of(field)),
       misordered ? "does not fit --date-order"
                  : "is not a time from 1970 on; write it like 2030-01-31 09:00");
}

}  // namespace shorty
