#include "shorty/base/concurrency/backoff.h"

#include <algorithm>

#include "shorty/base/crypto.h"

namespace shorty {

std::optional<std::int64_t> Backoff::next_pause_ms(std::int64_t at_least_ms) {
  const std::int64_t half_ms = left_.first_pause_ms / 2;
  const auto jitter_ms =
      static_cast<std::int64_t>(random_number() % static_cast<std::uint64_t>(half_ms + 1));
  const std::int64_t pause_ms = std::max(half_ms, at_least_ms) + jitter_ms;
  if (left_.retries == 0 || pause_ms > left_.total_pause_ms) return std::nullopt;
  --left_.retries;
  left_.first_pause_ms *= 2;
  left_.total_pause_ms -= pause_ms;
  return pause_ms;
}

}  // namespace shorty
