#include "shorty/ids/decoding/layout.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty {
namespace {

constexpr UnixMs kYear2000 = 946'684'800'000;
constexpr UnixMs kYear2016 = 1'451'606'400'000;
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

RawId sharded_floor(const Layout& layout, UnixMs time) {
  check_holds(layout, time, kYear2000, kYear2100);
  // The address stands before the millisecond, so these IDs sort by the second only.
  const CivilTime t = to_civil_utc(time);
  return parse_id(fmt::format("{:02}{:02}{:02}{:02}{:02}{:02}{:020}", t.year % 100, t.month, t.day,
                              t.hour, t.minute, t.second, 0));
}

}  // namespace

const std::vector<Layout>& all_layouts() {
  const auto sonyflake = [](std::string_view name, UnixMs epoch) {
    return Layout{.name = name,
                  .parts = {{kSignPart, 1}, {kTimePart, 39}, {"sequence", 8}, {"machine", 16}},
                  .epoch = epoch,
                  .tick_ms = 10};
  };
  static const std::vector<Layout> layouts{
      {.name = "twitter",
       .parts =
           {{kSignPart, 1}, {kTimePart, 41}, {"datacenter", 5}, {"machine", 5}, {"sequence", 12}},
       .epoch = kDefaultEpoch},
      {.name = "discord",
       .parts = {{kTimePart, 42}, {"worker", 5}, {"process", 5}, {"sequence", 12}},
       .epoch = 1'420'070'400'000},
      {.name = "instagram",
       .parts = {{kTimePart, 41}, {"shard", 13}, {"sequence", 10}},
       .epoch = 1'314'220'021'721},
      {.name = "mastodon",
       .parts = {{kTimePart, 48}, {"sequence", 16}},
       .epoch = 0,
       .in_use_from = kYear2016},
      sonyflake("sonyflake", 1'409'529'600'000),
      sonyflake("sonyflake2", 1'735'689'600'000),
      {.name = "tidb", .parts = {{kSignPart, 1}, {"shard", 5}, {"sequence", 58}}},
      {.name = "uuid", .shape = IdShape::uuid},
      {.name = "sharded",
       .shape = IdShape::sharded,
       .parts = {{kTimePart, 12}, {"ip", 10}, {"sequence", 6}, {"database", 2}, {"table", 2}}},
  };
  return layouts;
}

const Layout& parse_layout(std::string_view name) {
  for (const Layout& layout : all_layouts()) {
    if (layout.name == name) return layout;
  }
  std::vector<std::string> names;
  for (const Layout& layout : all_layouts()) names.emplace_back(layout.name);
  fail(ErrorCode::invalid, "unknown layout {}; the layouts are {}", quote(name), join(names, ", "));
}

void check_takes_epoch(const Layout& layout) {
  if (layout.epoch) return;
  fail(ErrorCode::invalid, "the option 'epoch' does not apply to the layout {}", layout.name);
}

RawId floor_id(const Layout& layout, UnixMs time, std::optional<UnixMs> epoch) {
  if (epoch) check_takes_epoch(layout);
  if (layout.shape == IdShape::sharded) return sharded_floor(layout, time);
  if (layout.shape == IdShape::uuid) {
    check_holds(layout, time, 0, kLatestTime + 1);
    return {IdShape::uuid, static_cast<Uint128>(time) << 80U | Uint128{0x7000'8000} << 48U};
  }
  int shift = 64;
  for (const IdPart& part : layout.parts) {
    shift -= part.width;
    if (part.name != kTimePart) continue;
    const UnixMs first = epoch.value_or(layout.epoch.value_or(0));
    check_holds(layout, time, first, first + (layout.tick_ms << part.width));
    return {IdShape::number, static_cast<Uint128>((time - first) / layout.tick_ms) << shift};
  }
  fail(ErrorCode::invalid, "{} IDs hold no time, so an instant has no lowest one", layout.name);
}

}  // namespace shorty
