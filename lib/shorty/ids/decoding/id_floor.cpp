#include "shorty/ids/decoding/id_floor.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

constexpr UnixMs kYear2100 = 4'102'444'800'000;

void check_holds(const Layout& layout, UnixMs time, UnixMs first, UnixMs end) {
  if (time < first) {
    fail(ErrorCode::invalid, "{} is before the epoch: {} IDs start at {}", format_time(time),
         layout.name, format_time(first));
  }
  if (time >= end) {
    fail(ErrorCode::invalid, "{} is too late: {} IDs end at {}", format_time(time), layout.name,
         format_time(end - 1));
  }
}

WideNumber sharded_floor(const Layout& layout, UnixMs time) {
  check_holds(layout, time, kYear2000, kYear2100);
  // The address stands before the millisecond, so these IDs sort by the second only.
  const CivilTime t = to_civil_utc(time);
  WideNumber floor;
  for (const int pair : {t.year % 100, t.month, t.day, t.hour, t.minute, t.second})
    floor.multiply_add(100, static_cast<std::uint64_t>(pair));
  for (int digit = 12; digit < kShardedDigits; ++digit) floor.multiply_add(10, 0);
  return floor;
}

WideNumber uuid7_floor(const Layout& layout, UnixMs time) {
  check_holds(layout, time, 0, kLatestTime + 1);
  return {static_cast<Uint128>(time) << 80U | Uint128{0x7000'8000} << 48U};
}

WideNumber floor_of_parts(const Layout& layout, UnixMs time) {
  if (!layout.scale) {
    fail(ErrorCode::invalid, "{} IDs hold no time, so an instant has no lowest one", layout.name);
  }
  auto part = std::find_if(layout.parts.begin(), layout.parts.end(), [](const LayoutPart& each) {
    return each.name != kSignPart && each.name != kUnusedPart;
  });
  if (part->name != kTimePart) {
    fail(ErrorCode::invalid, "{} IDs are not in time order, since {} stands before the time",
         layout.name, part->name);
  }
  const UnixMs epoch = layout.scale->epoch;
  const auto tick_ns = static_cast<Uint128>(layout.scale->tick_ns);
  const Uint128 lifetime_ms =
      std::min(((tick_ns << part->width) + kNsPerMs - 1) / kNsPerMs, Uint128{2} * kLatestTime);
  check_holds(layout, time, epoch, epoch + static_cast<std::int64_t>(lifetime_ms));
  WideNumber floor{static_cast<Uint128>(time - epoch) * kNsPerMs / tick_ns};
  while (++part != layout.parts.end()) {
    for (int bit = 0; bit < part->width; ++bit) floor.multiply_add(2, 0);
  }
  return floor;
}

}  // namespace

RawId floor_id(const Layout& layout, UnixMs time) {
  return {.shape = layout.shape,
          .value = layout.shape == IdShape::sharded ? sharded_floor(layout, time)
                   : layout.parts.empty()           ? uuid7_floor(layout, time)
                                                    : floor_of_parts(layout, time),
          .spelled_as = layout.shape == IdShape::spelled ? find_layout(layout.name) : nullptr};
}

}  // namespace shorty
