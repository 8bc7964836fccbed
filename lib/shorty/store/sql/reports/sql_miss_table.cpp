#include "shorty/store/sql/reports/sql_miss_table.h"

#include <map>

#include "shorty/store/sql/reports/sql_report_table.h"

namespace shorty {

void SqlMissTable::add(std::span<const VisitSum> misses, UnixMs now) {
  const std::int64_t day = now / kDayMs;
  for (const VisitSum& miss : misses) add_one(miss, now);
  std::map<std::int64_t, VisitTotals> others;
  for (const VisitSum& miss :
       sql_.all("SELECT key, domain_id, visits, bots FROM misses WHERE day = ?1 AND key != '' "
                "ORDER BY visits DESC, bots DESC, seen_at DESC LIMIT ?2 OFFSET ?3",
                {day, std::ssize(misses), kMaxMissesPerDay}, read_visit_sum)) {
    others[miss.number].add(miss.totals);
    sql_.send("DELETE FROM misses WHERE day = ?1 AND domain_id = ?2 AND key = ?3",
              {day, miss.number, miss.text});
  }
  for (const auto& [domain_id, totals] : others) add_one({"", domain_id, totals}, now);
  drop_before(day - kMissDaysKept + 1);
}

void SqlMissTable::add_one(const VisitSum& miss, UnixMs now) {
  sql_.send(
      "INSERT INTO misses AS m (day, domain_id, key, visits, bots, seen_at) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (day, domain_id, key) "
      "DO UPDATE SET visits = m.visits + ?4, bots = m.bots + ?5, seen_at = ?6",
      {now / kDayMs, miss.number, miss.text, miss.totals.visits, miss.totals.bots, now});
}

VisitTotals SqlMissTable::totals(std::optional<std::int64_t> domain_id, DayRange range) {
  return sql_
      .one(
          "SELECT sum(visits), sum(bots) FROM misses WHERE day BETWEEN ?1 AND ?2 "
          "AND (domain_id = ?3 OR ?3 < 0)",
          {range.first, range.last, domain_id.value_or(-1)},
          [](SqlRow& row) {
            return VisitTotals{row.integer(), row.integer()};
          })
      .value_or(VisitTotals());
}

std::vector<VisitSum> SqlMissTable::most_wanted(std::optional<std::int64_t> domain_id,
                                                DayRange range, std::int64_t limit) {
  return sql_.all(
      "SELECT key, domain_id, sum(visits), sum(bots) FROM misses WHERE day BETWEEN ?1 AND ?2 "
      "AND (domain_id = ?3 OR ?3 < 0) GROUP BY 1, 2 ORDER BY 3 DESC, 4 DESC, 1, 2 LIMIT ?4",
      {range.first, range.last, domain_id.value_or(-1), limit}, read_visit_sum);
}

std::int64_t SqlMissTable::rows_before(std::int64_t day) {
  return sql_.integer("SELECT count(*) FROM misses WHERE day < ?1", {day});
}

void SqlMissTable::drop_before(std::int64_t day) {
  sql_.send("DELETE FROM misses WHERE day < ?1", {day});
}

}  // namespace shorty
