#include "shorty/base/time/clock.h"

#include <chrono>
#include <thread>

namespace shorty {
namespace {

class SystemClock final : public Clock {
 public:
  [[nodiscard]] UnixMs now() const override {
    const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::floor<std::chrono::milliseconds>(elapsed).count();
  }

  [[nodiscard]] std::int64_t steady_us() const override {
    const auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::floor<std::chrono::microseconds>(elapsed).count();
  }

  void sleep_ms(std::int64_t duration_ms) override {
    std::this_thread::sleep_for(std::chrono::milliseconds(duration_ms));
  }
};

}  // namespace

Clock& system_clock() {
  static SystemClock clock;
  return clock;
}

}  // namespace shorty
