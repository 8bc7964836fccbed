#include "shorty/ids/allocation/counter_floor.h"

#include <algorithm>

namespace shorty {
namespace {

constexpr std::int64_t kYearMs = 365 * kDayMs;

// A bulk run takes values faster than the floor rises. This lead is more keys than a disk holds.
constexpr std::int64_t kBulkLeadMs = 30 * kDayMs;

// A floor that has fallen by less than this is back before a restore can be done.
constexpr std::int64_t kHarmlessFallMs = kMinuteMs;

std::int64_t lift_for(std::int64_t fall_ms) {
  if (fall_ms <= kHarmlessFallMs) return 0;
  return ((fall_ms + kBulkLeadMs) / kYearMs + 1) * kYearMs;
}

CounterFloor stored_floor(IdTable& table, std::string_view name, std::int64_t taken) {
  return table.counter_floor(name).value_or(CounterFloor{.highest_ms = taken / kFloorPerMs});
}

}  // namespace

std::int64_t advance_floor(IdTable& table, std::string_view name, std::int64_t taken,
                           std::int64_t capacity, UnixMs now) {
  const std::int64_t age_ms = now - table.state().counter_origin;
  CounterFloor floor = stored_floor(table, name, taken);
  const std::int64_t lift_ms = lift_for(floor.highest_ms - (age_ms + floor.lift_ms));
  // A clock that keeps jumping must not use the counter up.
  if (age_ms + floor.lift_ms + lift_ms < capacity / 2 / kFloorPerMs) floor.lift_ms += lift_ms;
  floor.highest_ms = std::max(floor.highest_ms, age_ms + floor.lift_ms);
  table.put_counter_floor(name, floor);
  return (age_ms + floor.lift_ms) * kFloorPerMs;
}

void put_floors_ahead(IdTable& copy, const std::vector<std::string>& counters, UnixMs now) {
  IdState state = copy.state();
  const std::int64_t age_ms = now - state.counter_origin;
  // The original lifts a floor no sooner than now, and so by no more than it is lifted here.
  const std::int64_t unused_lift_ms = lift_for(-age_ms);
  for (const std::string& name : counters) {
    CounterFloor floor = stored_floor(copy, name, copy.counter(name).value_or(Counter{}).taken);
    floor.lift_ms += lift_for(floor.highest_ms - (age_ms + floor.lift_ms));
    floor.highest_ms = std::max(floor.highest_ms, age_ms + floor.lift_ms) + kBulkLeadMs;
    floor.lift_ms -= unused_lift_ms;
    copy.put_counter_floor(name, floor);
  }
  state.counter_origin -= unused_lift_ms + kBulkLeadMs;
  copy.put_state(state);
}

}  // namespace shorty
