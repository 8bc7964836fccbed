#include <future>
#include <thread>

#include "shorty/base/concurrency/circuit.h"
#include "shorty/base/concurrency/single_flight.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/fake_clock.h"

namespace shorty::test {

TEST_CASE("a dependency that is away is tried ever more seldom, and at once when it is back") {
  FakeClock clock;
  Circuit circuit(clock);
  bool away = true;
  int tries = 0;
  const auto call = [&] {
    return error_of([&] {
      circuit.attempt([&] {
        ++tries;
        if (away) fail(ErrorCode::unavailable, "refused");
      });
    });
  };
  for (int ms = 0; ms < 20'000; ms += 10) {
    REQUIRE(call() == "unavailable: refused");
    clock.sleep_ms(10);
  }
  CHECK((tries >= 20 && tries <= 45));
  away = false;
  clock.sleep_ms(Circuit::kLongestPauseMs);
  tries = 0;
  for (int i = 0; i < 3; ++i) CHECK(call() == "no error");
  CHECK(tries == 3);
}

TEST_CASE("while one caller probes, the others do not wait") {
  FakeClock clock;
  Circuit circuit(clock);
  const std::uint64_t era = circuit.era();
  circuit.trip({ErrorCode::unavailable, "timed out"});
  CHECK(circuit.era() != era);
  clock.sleep_ms(Circuit::kFirstPauseMs);
  std::string second;
  circuit.attempt([&] { second = error_of([&] { circuit.attempt([] {}); }); });
  CHECK(second == "unavailable: timed out");
}

TEST_CASE("callers who meet a failure together make one attempt between them") {
  constexpr int kCallers = 6;
  FakeClock clock;
  Circuit circuit(clock);
  std::atomic<int> arrived{0};
  std::atomic<int> tries{0};
  const auto call = [&] {
    ++arrived;
    return error_of([&] {
      circuit.attempt([&] {
        ++tries;
        while (arrived < kCallers) std::this_thread::yield();
        fail(ErrorCode::unavailable, "refused");
      });
    });
  };
  std::vector<std::future<std::string>> callers(kCallers);
  for (auto& caller : callers) caller = std::async(std::launch::async, call);
  for (auto& caller : callers) CHECK(caller.get() == "unavailable: refused");
  CHECK(tries == 1);
}

TEST_CASE("nobody is told that a key is missing by a fetch that began before they asked") {
  SingleFlight<std::optional<int>> flights;
  std::atomic<int> made{0};
  std::atomic<int> wrong{0};
  const auto ask = [&] {
    while (made < 3000) {
      const int key = made;
      const auto fetch = [&](int wanted) {
        return flights.get(std::to_string(wanted), [&] {
          const bool exists = wanted <= made;
          std::this_thread::yield();
          return exists ? std::optional(wanted) : std::nullopt;
        });
      };
      if (fetch(key) != key) ++wrong;
      if (key % 2 == 0) fetch(key + 1);
      ++made;
    }
  };
  std::vector<std::future<void>> askers(6);
  for (auto& asker : askers) asker = std::async(std::launch::async, ask);
  askers.clear();
  CHECK(wrong == 0);
}

}  // namespace shorty::test
