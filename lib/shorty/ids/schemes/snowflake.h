#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/ids/allocation/tick_allocator.h"

namespace shorty {

/// Twitter's: 2010-11-04T01:42:54.657Z.
inline constexpr UnixMs kDefaultEpoch = 1'288'834'974'657;

inline constexpr int kDatacenters = 32;
inline constexpr int kMachines = 32;
/// How far apart two IDs are that differ only by a millisecond.
inline constexpr std::int64_t kSnowflakesInAMs = std::int64_t{1} << 22;

/// Unix milliseconds or a UTC date. Throws Error(invalid).
UnixMs parse_epoch(std::string_view text);

/// What to say about an epoch that was probably meant as Unix seconds.
std::optional<std::string> epoch_warning(UnixMs epoch);

/// Issues 64-bit IDs: a zero, then 41 bits of milliseconds, 5 of datacenter, 5 of machine and 12
/// of sequence. They rise, and never repeat on one store and epoch. On the default epoch they
/// also leave out the IDs that imported links brought with them. Thread-safe.
class SnowflakeGenerator {
 public:
  /// Without a `machine`, one is leased from the store.
  SnowflakeGenerator(IdStore& store, Clock& clock, int datacenter, std::optional<int> machine);

  /// Fails as TickAllocator does, and if the time does not fit the 41 bits after `epoch`.
  void take(std::int64_t count, UnixMs epoch, const std::function<void(std::int64_t id)>& sink,
            bool spread = false);

  void keep_lease() { ticks_.keep_lease(); }

 private:
  void find_link_ids(IdTable& table, const Grant& grant);

  const Clock& clock_;
  /// Those that lie in the span in hand, rising. Guarded by the lock of `ticks_`.
  std::vector<std::int64_t> link_ids_;
  TickAllocator ticks_;
};

}  // namespace shorty
