#include "shorty/store/sql/sql_visit_table.h"

#include "shorty/base/json/json_writer.h"

namespace shorty {
namespace {

// PostgreSQL only. The subqueries are scalar, so that each is an index lookup whatever the planner
// believes of the tables' sizes.
constexpr std::string_view kAddAtOnce = R"sql(
WITH batch AS MATERIALIZED (
  SELECT b.*, (SELECT 1 FROM visit_counts c WHERE (c.link_id, c.day, c.referrer, c.browser, c.system)
               = (b.link_id, b.day, b.referrer, b.browser, b.system)) IS NULL AS is_new
  FROM json_to_recordset(?1::json) AS b (turn bigint, link_id bigint, day bigint, referrer text,
                                         browser text, system text, count bigint)
  WHERE (SELECT 1 FROM links WHERE id = b.link_id) = 1
), totals AS (
  INSERT INTO visit_totals AS t
  SELECT link_id, coalesce(sum(count) FILTER (WHERE browser != ''), 0),
         coalesce(sum(count) FILTER (WHERE browser = ''), 0)
  FROM batch GROUP BY link_id
  ON CONFLICT (link_id) DO UPDATE
  SET visits = t.visits + excluded.visits, bots = t.bots + excluded.bots
), folded AS (
  SELECT link_id, day, browser, system, count, CASE
    WHEN NOT is_new OR referrer = '' THEN referrer
    WHEN (SELECT count(*) FROM visit_counts c WHERE c.link_id = b.link_id AND c.day = b.day)
         + count(*) FILTER (WHERE is_new) OVER (PARTITION BY link_id, day ORDER BY turn) <= ?2
    THEN referrer ELSE ?3 END AS referrer
  FROM batch b
)
INSERT INTO visit_counts AS c (link_id, day, referrer, browser, system, count)
SELECT link_id, day, referrer, browser, system, sum(count) FROM folded GROUP BY 1, 2, 3, 4, 5
ON CONFLICT (link_id, day, referrer, browser, system) DO UPDATE SET count = c.count + excluded.count
)sql";

}  // namespace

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
  sql_.send(
      "INSERT INTO visit_counts (link_id, day, referrer, browser, system, count) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
      {count.link_id, count.day, count.referrer, count.browser, count.system, count.count});
}

bool SqlVisitTable::add_at_once(std::span<const VisitCount> counts) {
  if (sql_.engine() == SqlEngine::sqlite) return false;
  std::string rows;
  std::int64_t turn = 0;
  for (const VisitCount& count : counts) {
    if (turn > 0) rows += ',';
    rows += JsonWriter()
                .integer("turn", turn++)
                .integer("link_id", count.link_id)
                .integer("day", count.day)
                .string("referrer", count.referrer)
                .string("browser", count.browser)
                .string("system", count.system)
                .integer("count", count.count)
                .finish();
  }
  sql_.execute(kAddAtOnce, {'[' + rows + ']', kMaxKindsPerDay, kOtherReferrers});
  return true;
}

}  // namespace shorty
