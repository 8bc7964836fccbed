#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "shorty/links/event.h"

namespace shorty {

/// Which stems the latest notices were about, and so whether a dated copy is stale. Thread-safe.
class RecentChanges {
 public:
  /// Each call must go on where the one before ended.
  void add(const Notices& notices);

  /// Whether no key with this stem is known to have changed since that notice.
  [[nodiscard]] bool is_unchanged(std::int64_t stem, std::int64_t read_at);

 private:
  std::mutex mutex_;
  /// All notices after this number are remembered.
  std::int64_t floor_ = INT64_MAX;
  std::deque<std::vector<std::int64_t>> stems_;
  /// The number of each stem's latest notice.
  std::unordered_map<std::int64_t, std::int64_t> latest_;
};

}  // namespace shorty
