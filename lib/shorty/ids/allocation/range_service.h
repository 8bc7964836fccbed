#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace shorty {

/// `count` of a counter's values, by their index.
struct Range {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// Divides a block that the store has reserved among processes, sparing the store a commit for
/// each range. It may forget a block, but never gives out any part of one twice. Both calls throw
/// Error(unavailable) if it is away. Thread-safe.
class RangeService {
 public:
  virtual ~RangeService() = default;

  /// Exactly `count` values, or empty if it needs a fresh block.
  virtual std::optional<Range> take(std::string_view counter, std::int64_t count) = 0;

  /// Replaces the counter's block. Whatever comes of this call, `block` is spent for the caller.
  virtual void supply(std::string_view counter, Range block) = 0;
};

}  // namespace shorty
