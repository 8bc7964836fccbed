#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"
#include "shorty/ids/decoding/id_text.h"

namespace shorty {

/// The names of the two parts that are not a layout's own fields.
inline constexpr std::string_view kSignPart = "sign";
inline constexpr std::string_view kTimePart = "timestamp";

/// A run of bits in an ID, or of digits in a sharded one.
struct IdPart {
  std::string_view name;
  int width = 0;
  std::uint64_t value = 0;
};

/// How one kind of ID is put together.
struct Layout {
  std::string_view name;
  IdShape shape = IdShape::number;
  /// From the high end down. A UUID's depend on its version, and are not here.
  std::vector<IdPart> parts;
  /// Empty if the layout counts no time from an epoch.
  std::optional<UnixMs> epoch;
  std::int64_t tick_ms = 1;
  /// No real ID is older, where that is long after the epoch.
  UnixMs in_use_from = INT64_MIN;
};

/// The default, `twitter`, is first.
const std::vector<Layout>& all_layouts();

/// Throws Error(invalid), listing the layouts.
const Layout& parse_layout(std::string_view name);

/// Throws Error(invalid) if `layout` has no epoch to replace.
void check_takes_epoch(const Layout& layout);

/// The lowest ID that `time` can have, so that every ID made then or later is at least this. For
/// `uuid` it is of version 7. Throws Error(invalid) if the layout cannot hold that time.
RawId floor_id(const Layout& layout, UnixMs time, std::optional<UnixMs> epoch);

}  // namespace shorty
