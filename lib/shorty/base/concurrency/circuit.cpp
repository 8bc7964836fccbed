#include "shorty/base/concurrency/circuit.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/log.h"

namespace shorty {

void Circuit::attempt(const std::function<void()>& connect) {
  bool is_probe = false;
  {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
      if (probing_ || clock_.steady_ms() < next_try_ms_) throw Error(*failure_);
      is_probe = probing_ = true;
      pause_ms_ = std::min(2 * pause_ms_, kLongestPauseMs);
    }
  }
  try {
    connect();
  } catch (const std::exception& cause) {
    record({ErrorCode::unavailable, cause.what()});
    const std::scoped_lock lock(mutex_);
    if (is_probe) probing_ = false;
    throw;
  }
  if (!is_probe) return;
  const std::scoped_lock lock(mutex_);
  probing_ = false;
  failure_.reset();
  pause_ms_ = kFirstPauseMs;
  if (!name_.empty()) log(LogLevel::info, name_ + " is back");
}

void Circuit::trip(const Error& error) {
  record(error);
  end_era();
}

void Circuit::record(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!failure_ && !name_.empty()) log(LogLevel::warn, error.what());
  failure_ = error;
  // Jitter, so that the nodes of a cluster do not return together.
  const auto jitter_ms =
      static_cast<std::int64_t>(random_number() % static_cast<std::uint64_t>(pause_ms_ / 2));
  next_try_ms_ = clock_.steady_ms() + pause_ms_ - jitter_ms;
}

}  // namespace shorty
