#include "shorty/service/reports/miss_buffer.h"

#include "shorty/service/reports/visit_report.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/shortener.h"

namespace shorty::test {

TEST_CASE("a scanner's misses take bounded space, and hide no key that people want") {
  Shortener shortener;
  MissBuffer misses;
  const auto miss = [&](std::string key) {
    misses.add(kDefaultDomain, {std::move(key)}, "curl/8");
  };
  const auto flush = [&](UnixMs later) {
    misses.flush(shortener.store, shortener.session.now() + later);
  };
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 2500; ++i) {
      miss(fmt::format("{}-{}-{}", round, i, std::string(4000, 'x')));
      if (round > 0 && i % 250 == 0) miss("wanted");
    }
    flush(0);
  }
  const VisitReport report = shortener.session.run(ReportVisits{.by = "miss"});
  CHECK(report.totals.visits == 7520);
  REQUIRE(std::ssize(report.rows) == kMaxMissesPerDay + 1);
  CHECK(report.rows[0].name == "(other)");
  CHECK(report.rows[1].name == "wanted");
  CHECK(report.rows[1].totals.visits == 20);
  CHECK(report.rows[2].name.size() == 200);

  miss("later");
  flush(kMissDaysKept * kDayMs);
  CHECK(shortener.session.run(ReportVisits{.by = "miss"}).rows.empty());
}

}  // namespace shorty::test
