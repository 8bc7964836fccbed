#include "shorty/accounts/rate_limiter.h"

#include <algorithm>

namespace shorty {

RateLimiter::RateLimiter(const Clock& clock, std::int64_t per_minute, std::size_t max_keys)
    : clock_(clock), per_minute_(per_minute), max_keys_(max_keys) {}

RateLimiter::Bucket& RateLimiter::refilled(std::string_view key) {
  const std::int64_t now_ms = clock_.steady_ms();
  const std::int64_t full = per_minute_ * kMinuteMs;
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    recent_first_.splice(recent_first_.begin(), recent_first_, found->second);
  } else {
    if (by_key_.size() >= max_keys_) {
      by_key_.erase(recent_first_.back().key);
      recent_first_.pop_back();
    }
    recent_first_.push_front({std::string(key), full, now_ms});
    by_key_.emplace(key, recent_first_.begin());
  }
  Bucket& bucket = recent_first_.front();
  const std::int64_t elapsed_ms = std::min(now_ms - bucket.refilled_at_ms, kMinuteMs);
  bucket.credit = std::min(bucket.credit + elapsed_ms * per_minute_, full);
  bucket.refilled_at_ms = now_ms;
  return bucket;
}

std::int64_t RateLimiter::take(std::string_view key) {
  if (per_minute_ == 0) return 0;
  const std::scoped_lock lock(mutex_);
  Bucket& bucket = refilled(key);
  if (bucket.credit < kMinuteMs)
    return (kMinuteMs - bucket.credit - 1) / (per_minute_ * kSecondMs) + 1;
  bucket.credit -= kMinuteMs;
  return 0;
}

void RateLimiter::give_back(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  refilled(key).credit += kMinuteMs;
}

}  // namespace shorty
