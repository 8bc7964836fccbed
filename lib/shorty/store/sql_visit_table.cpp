#include "shorty/store/sql_visit_table.h"

namespace shorty {

VisitTotals SqlVisitTable::totals(std::int64_t link_id) {
  return sql_
      .one("SELECT visits, bots FROM visit_totals WHERE link_id = ?1", {link_id},
           [](SqlRow& row) {
             return VisitTotals{row.integer(), row.integer()};
           })
      .value_or(VisitTotals());
}

bool SqlVisitTable::add_totals(std::int64_t link_id, VisitTotals more) {
  return sql_.execute(
             "UPDATE visit_totals SET visits = visits + ?2, bots = bots + ?3 WHERE link_id = ?1",
             {link_id, more.visits, more.bots}) == 1 ||
         sql_.execute(
             "INSERT INTO visit_totals (link_id, visits, bots) SELECT id, ?2, ?3 FROM links "
             "WHERE id = ?1",
             {link_id, more.visits, more.bots}) == 1;
}

std::vector<VisitCount> SqlVisitTable::counts(std::int64_t link_id, std::int64_t first_day) {
  return sql_.all(
      "SELECT day, referrer, browser, system, count FROM visit_counts "
      "WHERE link_id = ?1 AND day >= ?2 ORDER BY day, referrer, browser, system",
      {link_id, first_day}, [&](SqlRow& row) {
        return VisitCount{link_id,    row.integer(), row.text(),
                          row.text(), row.text(),    row.integer()};
      });
}

std::int64_t SqlVisitTable::kinds_on_day(std::int64_t link_id, std::int64_t day) {
  return sql_.integer("SELECT count(*) FROM visit_counts WHERE link_id = ?1 AND day = ?2",
                      {link_id, day});
}

bool SqlVisitTable::add_to_count(const VisitCount& more) {
  return sql_.execute(
             "UPDATE visit_counts SET count = count + ?6 WHERE link_id = ?1 AND day = ?2 AND "
             "referrer = ?3 AND browser = ?4 AND system = ?5",
             {more.link_id, more.day, more.referrer, more.browser, more.system, more.count}) == 1;
}

void SqlVisitTable::insert_count(const VisitCount& count) {
  sql_.execute(
      "INSERT INTO visit_counts (link_id, day, referrer, browser, system, count) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
      {count.link_id, count.day, count.referrer, count.browser, count.system, count.count});
}

}  // namespace shorty
