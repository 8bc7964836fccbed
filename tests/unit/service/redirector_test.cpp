#include "shorty/service/redirect/redirector.h"

#include "shorty/service/session.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/shortener.h"

namespace shorty::test {
namespace {

constexpr Visitor kPerson{false, "Firefox", "Linux"};

void remember(LinkCache& cache, std::string_view key, LinkCache::Ticket ticket = {}) {
  cache.remember({kDefaultDomain, key}, {{"https://a.example"}, 1}, ticket, kStart);
}

bool has(LinkCache& cache, std::string_view key, UnixMs now = kStart) {
  return cache.find({kDefaultDomain, key}, now) != nullptr;
}

}  // namespace

TEST_CASE("the cache stays in its budget, and keeps what is asked for again") {
  LinkCache cache(4000);
  remember(cache, "hot");
  for (int i = 0; i < 100; ++i) {
    REQUIRE(has(cache, "hot"));
    remember(cache, std::to_string(i));
    remember(cache, std::to_string(i));
    REQUIRE(cache.counts().bytes <= 4000);
  }
  CHECK(!has(cache, "0"));
  CHECK(has(cache, "99"));
  remember(cache, "once");
  CHECK(!has(cache, "once"));
  CHECK(!has(cache, "hot", kStart + kDayMs));
  CHECK(cache.find({1, "hot"}, kStart) == nullptr);
}

TEST_CASE("what was read before a change is not cached after it") {
  LinkCache cache(4000);
  const LinkCache::Ticket ticket = cache.ticket_for(7);
  cache.forget(7);
  remember(cache, "a", ticket);
  CHECK(!has(cache, "a"));
  remember(cache, "a", cache.ticket_for(7));
  CHECK(has(cache, "a"));
}

TEST_CASE_FIXTURE(Shortener, "a cached link ends at its expiry, to the millisecond") {
  VisitBuffer visits(store);
  LinkFinder finder(store, service.rules(), 10'000);
  Redirector redirector(store, store.clock(), service.rules(), finder, visits);
  create("a.example", "a", LinkInput().set("expirationTime", TimeInput{kStart + kHourMs, false}));
  const Visit visit{.path = {.key = "a"}};
  store.clock().set(kStart + kHourMs - 1);
  CHECK(redirector.try_fetching(visit).location == "https://a.example");
  CHECK(redirector.try_quickly(visit).location == "https://a.example");
  store.clock().set(kStart + kHourMs);
  CHECK(redirector.try_quickly(visit).kind == VisitOutcome::Kind::needs_lookup);
  CHECK(redirector.visit(visit).error.value().code() == ErrorCode::gone);
}

TEST_CASE_FIXTURE(Shortener, "visits wait out a failing store, within a bound") {
  VisitBuffer visits(store, VisitBuffer::FailedCommit::is_undone, 2);
  const std::int64_t id = create("a.example", "a").id;
  for (const char* referrer : {"x", "y", "x", "dropped"}) visits.add(id, kStart, kPerson, referrer);
  store.set_failing(true);
  check_fails(ErrorCode::unavailable, "full", [&] { visits.flush(); });
  visits.add(id, kStart, kPerson, "y");
  store.set_failing(false);
  visits.flush();
  CHECK(session.run(ShowLink{{"a"}}).visits == 4);
  CHECK(visits.dropped() == 1);
}

TEST_CASE_FIXTURE(Shortener, "statistics cover the chosen days, and totals all time") {
  VisitBuffer visits(store);
  const std::int64_t id = create("a.example", "a").id;
  for (const int days_ago : {0, 2, 2, 3}) visits.add(id, kStart - days_ago * kDayMs, kPerson, "");
  visits.add(id, kStart, {.is_bot = true}, "x");
  const std::int64_t deleted = create("a.example", "b").id;
  visits.add(deleted, kStart, kPerson, "");
  session.run(DeleteLink{{"b"}, true});
  visits.flush();

  const LinkStats stats = session.run(ShowStats{{"a"}, {.days = 3}});
  std::string days;
  for (const LinkStats::Day& day : stats.days) {
    days += fmt::format("{} {}+{}; ", format_date(day.start), day.visits, day.bots);
  }
  CHECK(days == "2026-09-25 2+0; 2026-09-26 0+0; 2026-09-27 1+1; ");
  CHECK(stats.totals.visits == 4);
  CHECK(stats.browsers.at(0).visits == 3);
  store.read(
      [&](Tables& tables) { CHECK(tables.visits.counts_after({deleted}, deleted, 1).empty()); });
}

}  // namespace shorty::test
