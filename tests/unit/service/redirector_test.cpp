#include "shorty/service/redirect/redirector.h"

#include "shorty/service/session.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

constexpr Visitor kPerson{false, "Firefox", "Linux"};

LinkCache::Value destination() {
  return std::make_shared<const IdentifiedDestination>(
      IdentifiedDestination{{"https://a.example"}, 1});
}

struct Shortener {
  TempStore store;
  Service service{store, store.clock(), {.cache_bytes = 10'000}};
  Session session{service, {"dana", Role::admin, {}}};

  std::int64_t create(const char* alias, Change<TimeInput> expires = {}) {
    return session.create_link({.url = "a.example", .alias = alias, .expires = expires}).id;
  }
};

}  // namespace

TEST_CASE("the cache stays in its budget, and keeps what is asked for again") {
  LinkCache cache(4000);
  cache.remember("hot", destination(), 0, kStart);
  for (int i = 0; i < 100; ++i) {
    REQUIRE(cache.find("hot", kStart).value != nullptr);
    cache.remember(std::to_string(i), destination(), 0, kStart);
    REQUIRE(cache.counts().bytes <= 4000);
  }
  CHECK(cache.find("0", kStart).value == nullptr);
  CHECK(cache.find("hot", kStart + kDayMs).value == nullptr);
}

TEST_CASE("what was read before a change is not cached after it") {
  LinkCache cache(4000);
  const LinkCache::Lookup miss = cache.find("a", kStart);
  cache.forget("a");
  cache.remember("a", destination(), miss.generation, kStart);
  CHECK(cache.find("a", kStart).value == nullptr);
}

TEST_CASE_FIXTURE(Shortener, "a cached link ends at its expiry, to the millisecond") {
  VisitBuffer visits(store);
  Redirector redirector(service, visits);
  create("a", TimeInput{kStart + kHourMs, false});
  const Visit visit{.path = {.key = "a"}};
  store.clock().set(kStart + kHourMs - 1);
  CHECK(redirector.try_fetching(visit).location == "https://a.example");
  CHECK(redirector.try_quickly(visit).location == "https://a.example");
  store.clock().set(kStart + kHourMs);
  CHECK(redirector.try_quickly(visit).kind == VisitOutcome::Kind::needs_lookup);
  CHECK(redirector.visit(visit).error.value().code() == ErrorCode::gone);
}

TEST_CASE_FIXTURE(Shortener, "visits wait out a failing store, within a bound") {
  VisitBuffer visits(store, 2);
  const std::int64_t id = create("a");
  for (const char* referrer : {"x", "y", "x", "dropped"}) visits.add(id, kStart, kPerson, referrer);
  store.set_failing(true);
  check_fails(ErrorCode::unavailable, "full", [&] { visits.flush(); });
  visits.add(id, kStart, kPerson, "y");
  store.set_failing(false);
  visits.flush();
  CHECK(session.get_link("a").visits == 4);
  CHECK(visits.dropped() == 1);
}

TEST_CASE_FIXTURE(Shortener, "statistics cover the chosen days, and totals all time") {
  VisitBuffer visits(store);
  const std::int64_t id = create("a");
  for (const int days_ago : {0, 2, 2, 3}) visits.add(id, kStart - days_ago * kDayMs, kPerson, "");
  visits.add(id, kStart, {.is_bot = true}, "x");
  const std::int64_t deleted = create("b");
  visits.add(deleted, kStart, kPerson, "");
  session.delete_link("b");
  visits.flush();

  const LinkStats stats = session.link_stats("a", 3);
  std::string days;
  for (const LinkStats::Day& day : stats.days) {
    days += fmt::format("{} {}+{}; ", format_date(day.start), day.visits, day.bots);
  }
  CHECK(days == "2026-09-25 2+0; 2026-09-26 0+0; 2026-09-27 1+1; ");
  CHECK(stats.totals.visits == 4);
  CHECK(stats.browsers.at(0).visits == 3);
  store.read([&](Tables& tables) { CHECK(tables.visits.counts(deleted, 0).empty()); });
}

}  // namespace shorty::test
