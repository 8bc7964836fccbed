#include "shorty/http/acme/retry_schedule.h"

#include <doctest/doctest.h>

namespace shorty {

TEST_CASE("a certificate is renewed with a third of its lifetime left") {
  CHECK(renewal_time(10 * kDayMs, 100 * kDayMs) == 70 * kDayMs);
  CHECK(renewal_time(0, 6 * kDayMs) == 4 * kDayMs);
}

TEST_CASE("Retry-After is seconds or a date, and at most a week") {
  constexpr UnixMs kNow = 784'111'777'000;
  CHECK(retry_after_ms("120", kNow) == 2 * kMinuteMs);
  CHECK(retry_after_ms("Sun, 06 Nov 1994 08:50:37 GMT", kNow) == kMinuteMs);
  CHECK(retry_after_ms("Sun, 06 Nov 1994 08:00:00 GMT", kNow) == 0);
  CHECK(retry_after_ms("18446744073709551615", kNow) == 7 * kDayMs);
  for (const char* nonsense : {"", "-5", "soon"}) CHECK(retry_after_ms(nonsense, kNow) == 0);
}

TEST_CASE("failed proofs stay within five an hour, and pauses have an end") {
  std::int64_t sixth_try_ms = 0;
  for (int failures = 1; failures <= 5; ++failures)
    sixth_try_ms += pause_after_ms(AcmeRefusal::Kind::verdict, failures);
  CHECK(sixth_try_ms > kHourMs);
  CHECK(pause_after_ms(AcmeRefusal::Kind::verdict, 1'000'000) == 6 * kHourMs);
  CHECK(pause_after_ms(AcmeRefusal::Kind::outage, 1'000'000) == 10 * kMinuteMs);
}

}  // namespace shorty
