#pragma once

#include <cstdint>
#include <string_view>

#include "shorty/ids/uint128.h"

namespace shorty {

/// How a database spreads its keys: `mod:16` by remainder, `range:20000000` in runs of that size.
class ShardRule {
 public:
  /// Throws Error(invalid).
  explicit ShardRule(std::string_view text);

  /// Counted from 0.
  [[nodiscard]] Uint128 shard_of(Uint128 id) const { return by_range_ ? id / size_ : id % size_; }

 private:
  bool by_range_ = false;
  std::uint64_t size_ = 1;
};

}  // namespace shorty
