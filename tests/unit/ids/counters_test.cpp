#include <algorithm>
#include <set>
#include <thread>

#include "shorty/ids/id_issuer.h"
#include "shorty/ids/key_generator.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

using Values = std::vector<std::int64_t>;

Values take(RangeAllocator& counter, std::int64_t count) {
  Values values;
  counter.take(count, [&](std::int64_t value) { values.push_back(value); });
  return values;
}

std::vector<std::string> issue(IdIssuer& issuer, const IdRequest& request) {
  std::vector<std::string> ids;
  issuer.issue(request, [&](std::string_view id) { ids.emplace_back(id); });
  return ids;
}

/// Counts the updates that the thread which made it has to wait for.
class WatchedStore final : public IdStore {
 public:
  void update_ids(const std::function<void(IdTable&)>& update) override {
    if (std::this_thread::get_id() == caller_) ++waits;
    store.update_ids(update);
  }

  TempStore store;
  int waits = 0;

 private:
  const std::thread::id caller_ = std::this_thread::get_id();
};

TEST_CASE("FF1 gives NIST's three AES-128 samples") {
  const auto encrypts = [](unsigned radix, std::string_view tweak, std::string_view plain,
                           std::string_view cipher) {
    const auto number = [&](std::string_view digits) {
      Uint128 value = 0;
      for (const char c : digits) value = value * radix + parse_unsigned({&c, 1}, 36).value_or(0);
      return value;
    };
    Ff1 ff1(from_hex("2b7e151628aed2a6abf7158809cf4f3c").value_or(""), radix,
            static_cast<unsigned>(plain.size()), tweak);
    return ff1.encrypt(number(plain)) == number(cipher);
  };
  CHECK(encrypts(10, "", "0123456789", "2433477484"));
  CHECK(encrypts(10, "9876543210", "0123456789", "6124200773"));
  CHECK(encrypts(36, "7777pqrs777", "0123456789abcdefghi", "a9tv40mll9kdu509eum"));
}

TEST_CASE("an encrypted counter gives each positive number once, and is then exhausted") {
  TempStore store;
  EncryptedCounter counter(store, store.clock(), "small", {.radix = 2, .length = 11}, 1);
  std::vector<std::uint64_t> numbers;
  const auto keep = [&](std::uint64_t number) { numbers.push_back(number); };
  counter.take(2047, keep);
  CHECK(!std::is_sorted(numbers.begin(), numbers.end()));
  const std::set<std::uint64_t> distinct(numbers.begin(), numbers.end());
  CHECK(distinct.size() == 2047);
  CHECK(*distinct.begin() == 1);
  CHECK(*distinct.rbegin() == 2047);
  check_fails(ErrorCode::unavailable, "exhausted", [&] { counter.take(1, keep); });
}

TEST_CASE("keys are 8 base-62 digits that never repeat, and differ between databases") {
  TempStore store;
  std::set<std::string> keys;
  std::set<char> first_digits;
  for (const int range_size : {1, 100, 1}) {
    for (const std::string& key : KeyGenerator(store, store.clock(), range_size).take(1000)) {
      REQUIRE(key.size() == 8);
      keys.insert(key);
      first_digits.insert(key.front());
    }
  }
  CHECK(keys.size() == 3000);
  CHECK(std::string(first_digits.begin(), first_digits.end()) ==
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
  TempStore other;
  CHECK(!keys.contains(KeyGenerator(other, other.clock(), 1).take(1).front()));
}

TEST_CASE("keys do not repeat after their counter is restored from a backup") {
  TempStore store;
  const auto before = KeyGenerator(store, store.clock(), 1).take(500);
  store.update_ids([](IdTable& table) { table.put_counter("keys", {}); });
  store.clock().sleep_ms(50);
  std::set<std::string> keys(before.begin(), before.end());
  for (const std::string& key : KeyGenerator(store, store.clock(), 1).take(500)) keys.insert(key);
  CHECK(keys.size() == 1000);
}

TEST_CASE("a range is spent even if unused, and skipping works inside and past it") {
  TempStore store;
  {
    RangeAllocator server(store, store.clock(), {.name = "n", .offset = 1}, 100);
    CHECK(take(server, 2) == Values{1, 2});
    server.skip_to(150);
    CHECK(take(server, 1) == Values{150});
    check_fails(ErrorCode::invalid, "only moves forward", [&] { server.skip_to(150); });
    server.skip_to(1001);
    CHECK(take(server, 1) == Values{1001});
  }
  RangeAllocator run(store, store.clock(), {.name = "n", .offset = 1}, 1);
  CHECK(take(run, 1) == Values{1201});
}

TEST_CASE("a counter gives all that is asked for or nothing, up to its last value") {
  TempStore store;
  RangeAllocator counter(store, store.clock(), {.name = "n", .step = 10, .offset = 9}, 1);
  check_fails(ErrorCode::invalid, "no value at or above", [&] { counter.skip_to(INT64_MAX); });
  counter.skip_to(INT64_MAX - 20);
  check_fails(ErrorCode::unavailable, "2 values left", [&] { take(counter, 3); });
  CHECK(take(counter, 2) == Values{INT64_MAX - 18, INT64_MAX - 8});
  check_fails(ErrorCode::unavailable, "exhausted", [&] { take(counter, 1); });
}

TEST_CASE("a counter outlives a failure of the store") {
  TempStore store;
  RangeAllocator counter(store, store.clock(), {.name = "n"}, 10);
  CHECK(take(counter, 1) == Values{0});
  store.set_failing(true);
  CHECK(take(counter, 9).back() == 9);
  check_fails(ErrorCode::unavailable, "disk is full", [&] { take(counter, 11); });
  store.set_failing(false);
  CHECK(take(counter, 1) == Values{10});
}

TEST_CASE("after its first requests, a server reserves ranges in the background") {
  WatchedStore watched;
  IdIssuer issuer(watched, watched.store.clock(), {.range_size = 10});
  issue(issuer, {.scheme = Scheme::step, .step = 2, .offset = 1});
  for (const Scheme scheme : {Scheme::ticket, Scheme::step, Scheme::random}) {
    issue(issuer, {.scheme = scheme});
    watched.waits = 0;
    for (int i = 0; i < 30; ++i) issue(issuer, {.scheme = scheme, .count = 3});
    CHECK(watched.waits == 0);
  }
  CHECK(issue(issuer, {.scheme = Scheme::ticket}).front() == "92");
}

TEST_CASE("no scheme repeats across threads and issuers") {
  TempStore store;
  IdIssuer first(store, store.clock(), {.machine = 3, .range_size = 50});
  IdIssuer second(store, store.clock(), {.machine = 3, .range_size = 70});
  for (IdRequest request :
       {IdRequest{.scheme = Scheme::snowflake}, IdRequest{.scheme = Scheme::uuid4},
        IdRequest{.scheme = Scheme::uuid7}, IdRequest{.scheme = Scheme::ticket},
        IdRequest{.scheme = Scheme::step, .step = 3, .offset = 2},
        IdRequest{.scheme = Scheme::sharded}, IdRequest{.scheme = Scheme::random}}) {
    request.count = 33;
    std::mutex mutex;
    std::set<std::string> ids;
    std::vector<std::thread> threads;
    for (IdIssuer* issuer : {&first, &first, &second, &second}) {
      threads.emplace_back([&, issuer] {
        for (int i = 0; i < 10; ++i) {
          const auto some = issue(*issuer, request);
          const std::scoped_lock lock(mutex);
          ids.insert(some.begin(), some.end());
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK_MESSAGE(ids.size() == 4 * 10 * 33, scheme_name(request.scheme));
  }
}

}  // namespace
}  // namespace shorty::test
