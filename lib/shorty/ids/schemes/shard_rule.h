#pragma once

#include <cstdint>
#include <string_view>

#include "shorty/ids/wide_number.h"

namespace shorty {

/// How a database spreads its keys: `mod:16` by remainder, `range:20000000` in runs of that size.
class ShardRule {
 public:
  /// Throws Error(invalid).
  explicit ShardRule(std::string_view text);

  /// Counted from 0.
  [[nodiscard]] WideNumber shard_of(WideNumber id) const {
    const std::uint64_t remainder = id.divide(size_);
    return by_range_ ? id : WideNumber{remainder};
  }

 private:
  bool by_range_ = false;
  std::uint64_t size_ = 1;
};

}  // namespace shorty
