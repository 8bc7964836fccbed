#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "shorty/base/time/clock.h"

namespace shorty {

/// Notices that this process has stood still, after which its cache may be stale until the log has
/// been read. A store that is only slow must not be mistaken for that. Thread-safe.
class StallWatch {
 public:
  explicit StallWatch(const Clock& clock) : clock_(clock) {}

  /// Call this several times a second, from a thread that waits for nothing.
  void pulse();

  /// The log has been read as it was at that time on the steady clock.
  void caught_up(std::int64_t asked_ms);

  /// Whether the process has just stood still, and the log was not read since. That ends within
  /// half a second, even if the store is away.
  [[nodiscard]] bool is_late() const;

  /// Waits until it is not late.
  void await();

 private:
  const Clock& clock_;
  std::atomic<std::int64_t> next_pulse_by_ms_{INT64_MAX};
  std::atomic<std::int64_t> thawed_ms_{INT64_MIN};
  std::atomic<std::int64_t> read_ms_{0};
  std::mutex mutex_;
  std::condition_variable caught_up_;
};

}  // namespace shorty
