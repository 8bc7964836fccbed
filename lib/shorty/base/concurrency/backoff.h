#pragma once

#include <cstdint>
#include <optional>

namespace shorty {

/// The pauses between tries: doubling, with jitter so that callers do not return together.
class Backoff {
 public:
  struct Limits {
    int retries = 4;
    std::int64_t first_pause_ms = 200;
    std::int64_t total_pause_ms = 30'000;
  };

  explicit Backoff(Limits limits) : left_(limits) {}

  /// How long to pause before the next try, or empty if it is time to give up.
  [[nodiscard]] std::optional<std::int64_t> next_pause_ms(std::int64_t at_least_ms = 0);

 private:
  Limits left_;
};

}  // namespace shorty
