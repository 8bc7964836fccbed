#pragma once

#include <list>
#include <mutex>
#include <string>
#include <string_view>

#include "shorty/base/string_map.h"
#include "shorty/base/time/clock.h"

namespace shorty {

/// A token bucket for each key, which holds a minute's allowance and refills evenly. Past
/// `max_keys`, the key that was seen longest ago is forgotten. Thread-safe.
class RateLimiter {
 public:
  /// A rate of 0 allows everything.
  RateLimiter(const Clock& clock, std::int64_t per_minute, std::size_t max_keys = 20'000);

  /// Spends one of the key's allowance and returns 0, or returns the seconds until it has one.
  [[nodiscard]] std::int64_t take(std::string_view key);

  /// Undoes a take, for a guess that turned out right.
  void give_back(std::string_view key);

  [[nodiscard]] std::int64_t per_minute() const { return per_minute_; }

 private:
  struct Bucket {
    std::string key;
    /// In units of which one call costs kMinuteMs, so that refills are whole numbers.
    std::int64_t credit;
    std::int64_t refilled_at_ms;
  };

  Bucket& refilled(std::string_view key);

  const Clock& clock_;
  const std::int64_t per_minute_;
  const std::size_t max_keys_;
  std::mutex mutex_;
  std::list<Bucket> recent_first_;
  StringMap<std::list<Bucket>::iterator> by_key_;
};

}  // namespace shorty
