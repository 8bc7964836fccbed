#include "shorty/store/sql/reports/sql_report_table.h"

#include <fmt/format.h>

#include <stdexcept>

#include "shorty/store/sql/reports/visited_links.h"

namespace shorty {
namespace {

constexpr std::string_view kPeople = "sum(CASE WHEN c.browser != '' THEN c.visits ELSE 0 END)";
constexpr std::string_view kBots = "sum(CASE WHEN c.browser = '' THEN c.visits ELSE 0 END)";
constexpr std::string_view kCountsInRange = "c.link_id = t.link_id AND c.day BETWEEN ?1 AND ?2";

/// How a grouping fills the text and the number of a VisitSum.
struct GroupedColumns {
  std::string_view columns;
  /// The tables before and after those of the links. Tags lead, since only they are indexed.
  std::string_view before = {};
  std::string_view after = {};
  std::string_view join_condition = {};
};

GroupedColumns columns_for(Grouping grouping) {
  switch (grouping) {
    case Grouping::tag:
      return {"o.tag, 0", "link_tags o CROSS JOIN ", "", " AND o.link_id = t.link_id"};
    case Grouping::domain:
      return {"'', o.domain_id", "", " CROSS JOIN links o", " AND o.id = t.link_id"};
    case Grouping::day: return {"'', c.day"};
    case Grouping::country: return {"c.country, 0"};
    case Grouping::referrer: return {"c.referrer, 0"};
    case Grouping::browser: return {"c.browser, 0"};
    case Grouping::system: return {"c.system, 0"};
    case Grouping::rule: return {"'', c.rule"};
    case Grouping::link:
    case Grouping::miss: break;
  }
  throw std::logic_error("this grouping has a query of its own");
}

std::string grouped_sums(const VisitedLinks& links, const GroupedColumns& grouped) {
  return fmt::format(
      "SELECT {}, {}, {} FROM {}{}{} CROSS JOIN visit_counts c WHERE {}{} AND {} GROUP BY 1, 2",
      grouped.columns, kPeople, kBots, grouped.before, links.from, grouped.after, links.conditions,
      grouped.join_condition, kCountsInRange);
}

}  // namespace

std::vector<VisitSum> SqlReportTable::days(const LinkChoice& links, DayRange range) {
  sql_.allow_long_statements();
  if (!links.is_all()) {
    const VisitedLinks visited(links, range, sql_.engine());
    return sql_.all(grouped_sums(visited, columns_for(Grouping::day)), visited.parameters,
                    read_visit_sum);
  }
  // Counting a visit would cost a look at its link, if the day's total had to leave out deleted
  // ones.
  static const std::string query = fmt::format(
      "SELECT '', day, sum(visits), sum(bots) FROM (SELECT day, visits, bots FROM day_totals "
      "WHERE day BETWEEN ?1 AND ?2 UNION ALL SELECT c.day, -{}, -{} FROM links l CROSS JOIN "
      "visit_counts c WHERE l.deleted_at IS NOT NULL AND c.link_id = l.id AND c.day BETWEEN ?1 "
      "AND ?2 GROUP BY c.day) AS sums GROUP BY day",
      kPeople, kBots);
  return sql_.all(query, {range.first, range.last}, read_visit_sum);
}

std::vector<VisitSum> SqlReportTable::most_visited(const LinkChoice& links, DayRange range,
                                                   Grouping grouping, std::int64_t limit) {
  sql_.allow_long_statements();
  if (grouping == Grouping::link) return top_links(links, range, limit);
  VisitedLinks visited(links, range, sql_.engine());
  const std::string query = grouped_sums(visited, columns_for(grouping)) +
                            " ORDER BY 3 DESC, 4 DESC, 1, 2 LIMIT " + visited.bind(limit);
  return sql_.all(query, visited.parameters, read_visit_sum);
}

/// No link has more visits in a range than it has ever had. So the links that have had the most set
/// a bar, and only the counts of those that could reach it need be read.
std::vector<VisitSum> SqlReportTable::top_links(const LinkChoice& links, DayRange range,
                                                std::int64_t limit) {
  constexpr std::int64_t kMoreTried = 1000;
  VisitedLinks visited(links, range, sql_.engine());
  const std::string most = visited.bind(limit);
  const std::string best_tried = fmt::format(
      "SELECT '', t.link_id, {0}, 0 FROM (SELECT t.link_id FROM {1} WHERE {2} ORDER BY t.counted "
      "DESC, t.link_id LIMIT {3} + {4}) AS t CROSS JOIN visit_counts c WHERE {5} GROUP BY 2 "
      "ORDER BY 3 DESC, 2 LIMIT 1 OFFSET {3} - 1",
      kPeople, visited.from, visited.conditions, most, kMoreTried, kCountsInRange);
  const VisitSum bar = sql_.one(best_tried, visited.parameters, read_visit_sum)
                           .value_or(VisitSum{.number = INT64_MAX});
  const std::string visits = visited.bind(bar.totals.visits);
  const std::string link_id = visited.bind(bar.number);
  const std::string best = fmt::format(
      "SELECT t.link_id, coalesce((SELECT {0} FROM visit_counts c WHERE {1}), -1) AS visits FROM "
      "{2} "
      "WHERE (t.counted > {4} OR t.counted = {4} AND t.link_id <= {5}) AND {3} ORDER BY 2 DESC, 1 "
      "LIMIT {6}",
      kPeople, kCountsInRange, visited.from, visited.conditions, visits, link_id, most);
  return sql_.all(
      fmt::format("SELECT coalesce(o.alias, o.generated_key), o.domain_id, {}, {} FROM ({}) AS t "
                  "CROSS JOIN links o CROSS JOIN visit_counts c WHERE o.id = t.link_id AND {} "
                  "GROUP BY o.id ORDER BY 3 DESC, o.id",
                  kPeople, kBots, best, kCountsInRange),
      visited.parameters, read_visit_sum);
}

std::vector<TagSummary> SqlReportTable::tags(std::optional<std::int64_t> user_id,
                                             std::string_view after, std::int64_t limit) {
  sql_.allow_long_statements();
  return sql_.all(
      "SELECT g.tag, count(*), sum(t.visits), sum(t.bots) FROM link_tags g CROSS JOIN links l "
      "LEFT JOIN visit_totals t ON t.link_id = l.id WHERE l.id = g.link_id AND l.deleted_at IS "
      "NULL "
      "AND (l.user_id = ?1 OR ?1 < 0) AND g.tag > ?2 GROUP BY g.tag ORDER BY g.tag LIMIT ?3",
      {user_id.value_or(-1), after, limit}, [](SqlRow& row) {
        return TagSummary{row.text(), row.integer(), {row.integer(), row.integer()}};
      });
}

}  // namespace shorty
