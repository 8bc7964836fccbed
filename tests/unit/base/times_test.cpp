#include "shorty/base/time/times.h"

#include "tests/unit/support/check.h"
#include "tests/unit/support/fake_clock.h"

namespace shorty::test {

TEST_CASE("every form of a time") {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"2030-01-31T09:00:00Z", "2030-01-31T09:00:00.000Z"},
      {"2030-01-31t09:00:00.123456789z", "2030-01-31T09:00:00.123Z"},
      {"2030-01-31T09:00:00-08:00", "2030-01-31T17:00:00.000Z"},
      {"2030-01-31 09:00:00 +0530", "2030-01-31T03:30:00.000Z"},
      {"2030-01-31 9:05", "2030-01-31T09:05:00.000Z"},
      {"2016-12-31T23:59:60Z", "2017-01-01T00:00:00.000Z"},
      {" 2028-02-29 ", "2028-02-29T00:00:00.000Z"},
      {"1900000000", "2030-03-17T17:46:40.000Z"},
      {"1900000000123", "2030-03-17T17:46:40.123Z"},
      {"90s", "2026-09-27T01:01:30.000Z"},
      {"1h30m", "2026-09-27T02:30:00.000Z"},
      {"2w", "2026-10-11T01:00:00.000Z"},
      {"1y", "2027-09-27T01:00:00.000Z"},
  };
  for (const auto& [typed, expected] : cases) {
    const TimeInput time = parse_time(typed, Zone::utc);
    CHECK(format_time(time.at(kStart)) == expected);
    CHECK(parse_time(format_time(time), Zone::local) == time);
  }
}

TEST_CASE("what is not a time is refused by name") {
  for (const char* typed :
       {"2030-02-29", "2030-13-01", "2030-01-31T24:00", "2030-01-31T", "2030-01-31T09:00+25:00",
        "31/01/2030", "-5m", "1.5h", "1M", "7 days", "30m1h", "99999999999999999999d", "1001y",
        "1969-12-31", "999999999999999", "tomorrow", "7", "2030", "20301225"}) {
    check_fails(ErrorCode::invalid, typed, [&] { parse_time(typed, Zone::utc); });
  }
}

TEST_CASE("a duration is written in its two largest units") {
  CHECK(format_duration(250) == "250ms");
  CHECK(format_duration(6500) == "6s");
  CHECK(format_duration(kHourMs + 5 * kSecondMs) == "1h");
  CHECK(format_duration(400 * kDayMs + kHourMs) == "1y 35d");
}

}  // namespace shorty::test
