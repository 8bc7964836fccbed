#include "shorty/service/events/stall_watch.h"

#include <chrono>

namespace shorty {
namespace {

// With a tick of the job that reads the log, this keeps the promise that an edit shows in a second.
constexpr std::int64_t kLongestGapMs = 700;
constexpr std::int64_t kLongestWaitMs = 500;

}  // namespace

void StallWatch::pulse() {
  const std::int64_t now_ms = clock_.steady_ms();
  if (now_ms > next_pulse_by_ms_) thawed_ms_ = now_ms;
  next_pulse_by_ms_ = now_ms + kLongestGapMs;
}

void StallWatch::caught_up(std::int64_t asked_ms) {
  const std::scoped_lock lock(mutex_);
  read_ms_ = std::max<std::int64_t>(read_ms_, asked_ms);
  caught_up_.notify_all();
}

bool StallWatch::is_late() const {
  const std::int64_t pulse_by_ms = next_pulse_by_ms_;
  if (pulse_by_ms == INT64_MAX) return false;
  const std::int64_t now_ms = clock_.steady_ms();
  const std::int64_t read_ms = read_ms_;
  if (now_ms - read_ms <= kLongestGapMs) return false;
  return now_ms > pulse_by_ms || now_ms < thawed_ms_ + kLongestWaitMs;
}

void StallWatch::await() {
  if (!is_late()) return;
  std::unique_lock lock(mutex_);
  caught_up_.wait_for(lock, std::chrono::milliseconds(kLongestWaitMs), [&] { return !is_late(); });
}

}  // namespace shorty
