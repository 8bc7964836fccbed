#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "shorty/base/time/clock.h"
#include "shorty/ids/uint128.h"

namespace shorty {

/// In lower case, with hyphens.
std::string format_uuid(Uint128 uuid);

/// Makes the UUIDs of RFC 9562, and ULIDs. Thread-safe.
class UuidGenerator {
 public:
  explicit UuidGenerator(const Clock& clock) : clock_(clock) {}

  [[nodiscard]] Uint128 version4();

  /// Each is larger than the last, also within a millisecond and when the clock steps back.
  [[nodiscard]] Uint128 version7();

  /// 48 bits of time and 80 random ones. They rise as those of version 7 do.
  [[nodiscard]] Uint128 ulid();

 private:
  std::uint64_t random_bits();

  const Clock& clock_;
  std::mutex mutex_;
  std::string entropy_;
  UnixMs time_ = 0;
  std::uint64_t counter_ = 0;
  Uint128 last_ulid_ = 0;
};

}  // namespace shorty
