#include "shorty/store/sql/reports/sql_page_table.h"

#include <fmt/format.h>

#include <array>

#include "shorty/base/json/json_writer.h"
#include "shorty/store/sql/reports/sql_report_table.h"
#include "shorty/store/sql/reports/visited_links.h"

namespace shorty {
namespace {

/// In the order of LinkSieve::Order.
constexpr auto kSieveOrders = std::to_array<std::string_view>(
    {"l.created_at", "coalesce(l.alias, l.generated_key)", "l.target", "coalesce(l.title, '')",
     "coalesce(v.visits + v.bots, 0)", "coalesce(v.visits, 0)"});

// Lists travel as JSON, since a statement for each length would stay prepared for good.
std::string tags_as_json(const TagCondition& condition) {
  std::string json = "[";
  for (const std::string& tag : condition.tags) {
    if (json.size() > 1) json += ',';
    append_json_string(json, tag);
  }
  return json + ']';
}

std::int64_t tags_needed(const TagCondition& condition) {
  return condition.needs_all ? std::ssize(condition.tags) : 1;
}

KeyedCount read_keyed_count(SqlRow& row) {
  return {{.day = row.integer(),
           .referrer = row.text(),
           .browser = row.text(),
           .system = row.text(),
           .count = row.integer(),
           .country = row.text()},
          row.text(),
          row.integer()};
}

}  // namespace

NumberedPage<std::int64_t> SqlPageTable::link_ids(
    const LinkChoice& owner_and_domain, const std::optional<std::vector<std::int64_t>>& among,
    const LinkSieve& sieve, PageSpan span) {
  const std::string ids = among ? fmt::format("[{}]", fmt::join(*among, ",")) : "[]";
  const std::string wanted = tags_as_json(sieve.wanted);
  const std::string unwanted = tags_as_json(sieve.unwanted);
  const std::vector<SqlValue> parameters{sieve.created_from,
                                         sieve.created_until,
                                         sieve.unexpired_at,
                                         owner_and_domain.user_id.value_or(0),
                                         owner_and_domain.domain_id.value_or(0),
                                         ids,
                                         wanted,
                                         tags_needed(sieve.wanted),
                                         unwanted,
                                         tags_needed(sieve.unwanted),
                                         span.limit,
                                         span.skipped};
  const auto elements_of = [&](std::string_view list) {
    return sql_.engine() == SqlEngine::sqlite
               ? fmt::format("json_each({})", list)
               : fmt::format("json_array_elements_text({}::json)", list);
  };
  std::string rows =
      "links l LEFT JOIN visit_totals v ON v.link_id = l.id WHERE l.deleted_at IS NULL AND "
      "l.created_at BETWEEN ?1 AND ?2 AND (l.expires_at IS NULL OR l.expires_at > ?3)";
  if (owner_and_domain.user_id) rows += " AND l.user_id = ?4";
  if (owner_and_domain.domain_id) rows += " AND l.domain_id = ?5";
  if (among)
    rows += fmt::format(" AND l.id IN (SELECT CAST(value AS bigint) FROM {})", elements_of("?6"));
  if (!sieve.wanted.tags.empty()) {
    rows += fmt::format(
        " AND l.id IN (SELECT link_id FROM link_tags WHERE tag IN (SELECT value FROM {}) "
        "GROUP BY link_id HAVING count(*) >= ?8)",
        elements_of("?7"));
  }
  if (!sieve.unwanted.tags.empty()) {
    rows += fmt::format(
        " AND (l.tags IS NULL OR ?10 > (SELECT count(*) FROM {} "
        "WHERE instr('\n' || l.tags || '\n', '\n' || value || '\n') > 0))",
        elements_of("?9"));
  }
  if (sieve.without_used_up)
    rows += " AND (l.max_visits IS NULL OR l.max_visits > coalesce(v.visits, 0))";

  sql_.allow_long_statements();
  // SQLite takes no more parameters than the last one that a statement names.
  const std::int64_t total =
      sql_.integer(fmt::format("SELECT count(*) FROM {} AND ?12 >= 0", rows), parameters);
  if (span.skipped >= total) return {{}, total};
  const std::string query = fmt::format(
      "SELECT l.id FROM {0} ORDER BY {1} {2}, l.id {2} LIMIT ?11 OFFSET ?12", rows,
      kSieveOrders.at(static_cast<std::size_t>(sieve.order)), sieve.descending ? "DESC" : "ASC");
  return {sql_.all(query, parameters, [](SqlRow& row) { return row.integer(); }), total};
}

VisitTotals SqlPageTable::totals(std::optional<std::int64_t> user_id) {
  sql_.allow_long_statements();
  const std::string query = fmt::format(
      "SELECT '', 0, sum(v.visits), sum(v.bots) FROM links l JOIN visit_totals v ON v.link_id = "
      "l.id WHERE l.deleted_at IS NULL AND {}",
      user_id ? "l.user_id = ?1" : "?1 < 0");
  return sql_.one(query, {user_id.value_or(-1)}, read_visit_sum).value_or(VisitSum()).totals;
}

std::vector<KeyedCount> SqlPageTable::visits(const LinkChoice& links, DayRange range, Bots bots,
                                             std::int64_t limit) {
  sql_.allow_long_statements();
  VisitedLinks visited(links, range, sql_.engine());
  const std::string query = fmt::format(
      "SELECT c.day, c.referrer, c.browser, c.system, c.visits, c.country, coalesce(o.alias, "
      "o.generated_key), o.domain_id FROM {} CROSS JOIN visit_counts c CROSS JOIN links o WHERE {} "
      "AND c.link_id = t.link_id AND c.day BETWEEN ?1 AND ?2 AND o.id = t.link_id AND c.visits > 0 "
      "{} ORDER BY c.day DESC, c.link_id, c.referrer, c.browser, c.system, c.country, c.rule "
      "LIMIT {}",
      visited.from, visited.conditions, bots == Bots::left_out ? "AND c.browser != ''" : "",
      visited.bind(limit));
  return sql_.all(query, visited.parameters, read_keyed_count);
}

std::vector<KeyedCount> SqlPageTable::misses(std::optional<std::int64_t> domain_id, DayRange range,
                                             Bots bots, std::int64_t limit) {
  // Nothing is known of who missed, but a count without a browser is a bot's.
  return sql_.all(
      "SELECT * FROM (SELECT day, '' AS referrer, 'Other' AS browser, 'Other' AS system, visits, "
      "'' AS country, key, domain_id FROM misses UNION ALL SELECT day, '', '', '', bots, '', key, "
      "domain_id FROM misses WHERE ?4 = 1) AS counts WHERE day BETWEEN ?1 AND ?2 AND (domain_id = "
      "?3 OR ?3 < 0) AND visits > 0 ORDER BY day DESC, domain_id, key, browser LIMIT ?5",
      {range.first, range.last, domain_id.value_or(-1), bots == Bots::included, limit},
      read_keyed_count);
}

std::vector<VisitSum> SqlPageTable::days_of_misses(std::optional<std::int64_t> domain_id,
                                                   DayRange range) {
  return sql_.all(
      "SELECT '', day, sum(visits), sum(bots) FROM misses WHERE day BETWEEN ?1 AND ?2 "
      "AND (domain_id = ?3 OR ?3 < 0) GROUP BY day",
      {range.first, range.last, domain_id.value_or(-1)}, read_visit_sum);
}

}  // namespace shorty
