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

/// A counter with no record has reached the time at which its floor would be `taken`.
CounterFloor stored_floor(IdTable& table, std::string_view name, UnixMs origin,
                          std::int64_t taken) {
  return table.counter_floor(name).value_or(CounterFloor{.reached = origin + taken / kFloorPerMs});
}

}  // namespace

std::int64_t advance_floor(IdTable& table, std::string_view name, std::int64_t taken,
                           std::int64_t capacity, UnixMs now) {
  const UnixMs origin = table.state().counter_origin;
  CounterFloor floor = stored_floor(table, name, origin, taken);
  const std::int64_t lift_ms = floor.lift_ms + lift_for(floor.reached - (now + floor.lift_ms));
  // A clock that keeps jumping must not use the counter up.
  if (now + lift_ms - origin < capacity / 2 / kFloorPerMs) floor.lift_ms = lift_ms;
  floor.reached = std::max(floor.reached, now + floor.lift_ms);
  table.put_counter_floor(name, floor);
  return (now + floor.lift_ms - origin) * kFloorPerMs;
}

void put_floors_ahead(IdTable& copy, const std::vector<std::string>& counters, UnixMs now) {
  // The original lifts a floor no sooner than now, and so by no more than it is lifted here.
  IdState state = copy.state();
  for (const std::string& name : counters) {
    CounterFloor floor = stored_floor(copy, name, state.counter_origin,
                                      copy.counter(name).value_or(Counter{}).taken);
    const std::int64_t lift_ms = lift_for(floor.reached - (now + floor.lift_ms));
    floor.lift_ms += lift_ms;
    if (lift_ms > 0) copy.put_counter_floor(name, floor);
  }
  state.counter_origin -= lift_for(state.counter_origin - now) + kBulkLeadMs;
  copy.put_state(state);
}

}  // namespace shorty
