#pragma once

#include <optional>
#include <string_view>

#include "shorty/links/link_table.h"

namespace shorty {

/// Destinations that all nodes can read. Nothing is ever removed from it: a reader tells a stale
/// entry by its date. Both calls throw Error(unavailable) if it is away. Thread-safe.
class SharedCache {
 public:
  virtual ~SharedCache() = default;

  virtual std::optional<DatedDestination> find(std::string_view key) = 0;

  /// For a live link without a password or a visit limit.
  virtual void put(std::string_view key, const DatedDestination& entry, std::int64_t life_ms) = 0;
};

}  // namespace shorty
