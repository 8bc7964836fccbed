#include "shorty/base/concurrency/circuit.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/log.h"

namespace shorty {

void Circuit::attempt(const std::function<void()>& connect) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || !is_connecting_; });
  const bool is_probe = failure_.has_value();
  if (failure_) {
    if (is_connecting_ || clock_.steady_ms() < next_try_ms_) throw Error(*failure_);
    pause_ms_ = std::min(2 * pause_ms_, kLongestPauseMs);
  }
  is_connecting_ = true;
  lock.unlock();
  const auto end_turn = [&] {
    lock.lock();
    is_connecting_ = false;
    changed_.notify_all();
  };
  try {
    connect();
  } catch (const std::exception& cause) {
    record({ErrorCode::unavailable, cause.what()});
    end_turn();
    throw;
  }
  end_turn();
  if (!is_probe) return;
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
  changed_.notify_all();
  // Jitter, so that the nodes of a cluster do not return together.
  const auto jitter_ms =
      static_cast<std::int64_t>(random_number() % static_cast<std::uint64_t>(pause_ms_ / 2));
  next_try_ms_ = clock_.steady_ms() + pause_ms_ - jitter_ms;
}

}  // namespace shorty
