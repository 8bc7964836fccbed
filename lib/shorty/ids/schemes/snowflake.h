#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "shorty/ids/allocation/tick_allocator.h"

namespace shorty {

/// Twitter's: 2010-11-04T01:42:54.657Z.
inline constexpr UnixMs kDefaultEpoch = 1'288'834'974'657;

inline constexpr int kDatacenters = 32;
inline constexpr int kMachines = 32;

/// Unix milliseconds or a UTC date. Throws Error(invalid).
UnixMs parse_epoch(std::string_view text);

/// Issues 64-bit IDs: a zero, then 41 bits of milliseconds, 5 of datacenter, 5 of machine and 12
/// of sequence. They rise, and never repeat on one store and epoch. Thread-safe.
class SnowflakeGenerator {
 public:
  /// Without a `machine`, one is leased from the store.
  SnowflakeGenerator(IdStore& store, Clock& clock, int datacenter, std::optional<int> machine);

  /// Fails as TickAllocator does, and if the time does not fit the 41 bits after `epoch`.
  void take(std::int64_t count, UnixMs epoch, const std::function<void(std::int64_t id)>& sink);

  void keep_lease() { ticks_.keep_lease(); }

 private:
  const Clock& clock_;
  TickAllocator ticks_;
};

}  // namespace shorty
