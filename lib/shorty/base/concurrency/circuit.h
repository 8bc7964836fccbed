#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "shorty/base/error.h"
#include "shorty/base/time/clock.h"

namespace shorty {

/// Spares callers the wait for a dependency that is away. After a failure, attempts to connect fail
/// at once with the same error, but for one at a time, after pauses that double. Thread-safe.
class Circuit {
 public:
  static constexpr std::int64_t kFirstPauseMs = 100;
  static constexpr std::int64_t kLongestPauseMs = 1000;

  /// With a `name`, the log says when the dependency goes and when it is back.
  explicit Circuit(const Clock& clock, std::string name = {})
      : clock_(clock), name_(std::move(name)) {}

  /// Runs `connect`, unless it is too soon after a failure. An Error from it is a failure.
  /// Attempts take turns, so that a crowd does not pay for a sign-in each to learn of one failure.
  void attempt(const std::function<void()>& connect);

  /// Records a failure on a connection that was open already.
  void trip(const Error& error);

  /// Changes at every trip. A connection from an earlier era may hang too, so drop it.
  [[nodiscard]] std::uint64_t era() const { return era_; }
  void end_era() { ++era_; }

 private:
  void record(const Error& error);
  const Clock& clock_;
  const std::string name_;
  std::atomic<std::uint64_t> era_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Error> failure_;
  std::int64_t pause_ms_ = kFirstPauseMs;
  std::int64_t next_try_ms_ = 0;
  bool is_connecting_ = false;
};

}  // namespace shorty
