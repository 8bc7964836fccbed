#include "shorty/ids/schemes/snowflake.h"

#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

constexpr std::int64_t kYearMs = 365 * kDayMs;

UnixMs time_of(std::int64_t id) { return (id >> 22) + kDefaultEpoch; }
std::int64_t machine_of(std::int64_t id) { return id >> 12 & 31; }

std::int64_t last_of(SnowflakeGenerator& generator, std::int64_t count = 1,
                     UnixMs epoch = kDefaultEpoch) {
  std::int64_t last = -1;
  generator.take(count, epoch, [&](std::int64_t id) { last = id; });
  return last;
}

struct Ledger {
  Grant take(const SlotClaim& claim, UnixMs now, std::int64_t length_ms = 10) {
    Grant grant;
    store.update_ids([&](IdTable& table) { grant = take_span(table, claim, now, length_ms, now); });
    return grant;
  }

  void accept(UnixMs now) {
    store.update_ids([&](IdTable& table) { accept_clock(table, now); });
  }

  /// The one ID of a process that starts, and ends cleanly.
  std::int64_t run(std::optional<int> machine = {}) {
    SnowflakeGenerator generator(store, clock, 0, machine);
    return last_of(generator);
  }

  TempStore store;
  FakeClock& clock = store.clock();
};

TEST_CASE_FIXTURE(Ledger, "the 4,097th Snowflake ID of a millisecond waits for the next") {
  SnowflakeGenerator generator(store, clock, 10, 27);
  const std::int64_t first = (kStart - kDefaultEpoch) << 22 | 10 << 17 | 27 << 12;
  CHECK(last_of(generator, 4096) == first + 4095);
  CHECK(clock.now() == kStart);
  CHECK(last_of(generator) == first + (1 << 22));
  CHECK(clock.now() == kStart + 1);
}

TEST_CASE_FIXTURE(Ledger, "a later run gives larger IDs on any machine, without a stall") {
  const std::int64_t first = run(31);
  const std::int64_t second = run(0);
  CHECK(first < second);
  CHECK(second < run(0));
  CHECK(clock.now() == kStart + 3);
}

TEST_CASE_FIXTURE(Ledger, "a step back of 5 s is waited out, and a larger one is refused") {
  SnowflakeGenerator generator(store, clock, 0, {});
  const std::int64_t first = last_of(generator);
  clock.set(kStart - 5001);
  check_fails(ErrorCode::unavailable, "5s behind", [&] { last_of(generator); });
  check_fails(ErrorCode::unavailable, "accept-clock", [&] { run(); });
  clock.set(kStart - 5000);
  const std::int64_t second = last_of(generator);
  CHECK(second > first);
  CHECK(time_of(second) <= clock.now());
}

TEST_CASE_FIXTURE(Ledger, "a stopped clock is an error, not a hang") {
  SnowflakeGenerator generator(store, clock, 0, {});
  clock.set_stopped(true);
  check_fails(ErrorCode::unavailable, "has stopped", [&] { last_of(generator, 5000); });
}

TEST_CASE_FIXTURE(Ledger, "the epoch's first and last millisecond fit, and no more") {
  SnowflakeGenerator generator(store, clock, 31, 31);
  const UnixMs oldest = kStart - (std::int64_t{1} << 41) + 1;
  CHECK(last_of(generator, 1, kStart) == 1023 << 12);
  check_fails(ErrorCode::invalid, "before the epoch", [&] { last_of(generator, 1, kStart + 1); });
  CHECK(last_of(generator, 4095, oldest) == INT64_MAX);
  check_fails(ErrorCode::invalid, "41 bits", [&] { last_of(generator, 1, oldest); });
}

TEST_CASE_FIXTURE(Ledger, "no ID is issued from a span that was not stored") {
  SnowflakeGenerator generator(store, clock, 0, {});
  store.set_failing(true);
  check_fails(ErrorCode::unavailable, "disk is full",
              [&] { generator.take(1, kDefaultEpoch, [](std::int64_t) { FAIL("an ID"); }); });
  store.set_failing(false);
  CHECK(time_of(last_of(generator)) == kStart);
}

TEST_CASE_FIXTURE(Ledger, "holders get a slot each, then share, and a dead one's lease lapses") {
  for (int holder = 0; holder < 32; ++holder) CHECK(take({0, 32, holder}, kStart).slot == holder);
  CHECK(take({0, 32, 99}, kStart).start == kStart + 10);
  store.update_ids([](IdTable& table) { CHECK(renew_lease(table, {0, 32, 0}, kStart + 1) == 0); });
  clock.set(kStart + kLeaseMs);
  CHECK(machine_of(run()) == 1);
}

TEST_CASE_FIXTURE(Ledger, "a span's unused tail is returned unless another stands behind it") {
  const auto give_back = [&](const Grant& grant) {
    store.update_ids([&](IdTable& table) { return_span(table, grant, grant.start + 2, kStart); });
  };
  const Grant first = take({0, 1, 1}, kStart);
  const Grant second = take({0, 1, 2}, kStart);
  give_back(first);
  give_back(second);
  CHECK(take({0, 1, 3}, kStart).start == kStart + 12);
}

TEST_CASE_FIXTURE(Ledger, "time used under a clock set ahead stays excluded") {
  take({0, 1, 1}, kStart + kYearMs, 200);
  check_fails(ErrorCode::unavailable, "1y behind", [&] { run(0); });
  accept(kStart);
  CHECK(time_of(run(0)) == kStart);
  // Enough separate runs that old spans are merged.
  for (int hour = 1; hour <= 80; ++hour) take({0, 1, 2}, kStart + hour * kHourMs);
  store.update_ids([](IdTable& table) { CHECK(table.spans(0).size() == 64); });
  CHECK(take({0, 1, 2}, kStart + kYearMs - 4).end == kStart + kYearMs);
  clock.set(kStart + kYearMs);
  CHECK(time_of(run(0)) == kStart + kYearMs + 200);
}

TEST_CASE_FIXTURE(Ledger, "a corrected clock that lands in used time moves to another machine") {
  for (int second = 0; second <= 60; second += 4) take({0, 1, 1}, kStart + second * kSecondMs);
  clock.set(kStart + 10 * kSecondMs);
  accept(clock.now());
  check_fails(ErrorCode::unavailable, "another --machine", [&] { run(0); });
  CHECK(machine_of(run()) == 1);
}

}  // namespace
}  // namespace shorty::test
