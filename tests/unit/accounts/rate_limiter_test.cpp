#include "shorty/accounts/rate_limiter.h"

#include "tests/unit/support/check.h"
#include "tests/unit/support/fake_clock.h"

namespace shorty::test {

TEST_CASE("a bucket holds a minute's allowance and refills evenly") {
  FakeClock clock;
  RateLimiter limiter(clock, 6);
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 6; ++i) CHECK(limiter.take("a") == 0);
    CHECK(limiter.take("a") == 10);
    clock.sleep_ms(9001);
    CHECK(limiter.take("a") == 1);
    clock.sleep_ms(999);
    CHECK(limiter.take("a") == 0);
    limiter.give_back("a");
    CHECK(limiter.take("a") == 0);
    CHECK(limiter.take("b") == 0);
    clock.sleep_ms(kDayMs);
  }
}

TEST_CASE("a crowd of keys evicts the quiet ones, not the busy one") {
  const FakeClock clock;
  RateLimiter limiter(clock, 1, 3);
  CHECK(limiter.take("quiet") + limiter.take("busy") == 0);
  for (int i = 0; i < 10; ++i) {
    CHECK(limiter.take(std::to_string(i)) == 0);
    CHECK(limiter.take("busy") == 60);
  }
  CHECK(limiter.take("quiet") == 0);
}

}  // namespace shorty::test
