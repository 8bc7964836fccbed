#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "shorty/links/link_table.h"

namespace shorty {

/// Destinations by key, within a budget of memory. An entry lasts a day at most, and a miss is
/// never remembered. Thread-safe.
class LinkCache {
 public:
  using Value = std::shared_ptr<const IdentifiedDestination>;

  struct Lookup {
    /// Null on a miss.
    Value value;
    /// To pass to remember, so that what was read before a change is not cached after it.
    std::uint64_t generation = 0;
  };

  struct Counts {
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    std::size_t bytes = 0;
  };

  explicit LinkCache(std::size_t max_bytes);
  ~LinkCache();

  Lookup find(std::string_view key, UnixMs now);
  /// As find, but it counts no hit or miss.
  Lookup find_again(std::string_view key, UnixMs now);
  void remember(std::string_view key, Value value, std::uint64_t generation, UnixMs now);
  void forget(std::string_view key);
  void clear();

  Counts counts();

 private:
  struct Entries;

  Lookup look_up(std::string_view key, UnixMs now);

  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::unique_ptr<Entries> entries_;
  std::uint64_t generation_ = 0;
  Counts counts_;
};

}  // namespace shorty
