#pragma once

#include <atomic>

#include "shorty/base/time/clock.h"

namespace shorty::test {

/// 2026-09-27T01:00:00.000Z
inline constexpr UnixMs kStart = 1'790'470'800'000;

/// Moves only when it is told to, or when something sleeps.
class FakeClock final : public Clock {
 public:
  [[nodiscard]] UnixMs now() const override { return now_; }
  [[nodiscard]] std::int64_t steady_us() const override { return steady_ms_ * 1000; }

  void sleep_ms(std::int64_t duration_ms) override {
    steady_ms_ += duration_ms;
    if (!stopped_) now_ += duration_ms;
  }

  /// Steps the wall clock alone, as an administrator would.
  void set(UnixMs time) { now_ = time; }
  void set_stopped(bool stopped) { stopped_ = stopped; }

 private:
  std::atomic<UnixMs> now_{kStart};
  std::atomic<std::int64_t> steady_ms_{0};
  std::atomic<bool> stopped_{false};
};

}  // namespace shorty::test
