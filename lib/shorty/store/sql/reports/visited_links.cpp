#include "shorty/store/sql/reports/visited_links.h"

#include <fmt/format.h>

namespace shorty {

VisitedLinks::VisitedLinks(const LinkChoice& choice, DayRange range, SqlEngine engine)
    : conditions("t.last_day >= ?1"), parameters{range.first, range.last} {
  if (choice.is_all()) {
    // Either engine then reads only the index of deleted links, and no link's row.
    from = "visit_totals t";
    conditions += engine == SqlEngine::sqlite
                      ? " AND t.link_id NOT IN (SELECT id FROM links WHERE deleted_at IS NOT NULL)"
                      : " AND NOT EXISTS (SELECT 1 FROM links WHERE id = t.link_id AND deleted_at "
                        "IS NOT NULL)";
    return;
  }
  // SQLite joins in the order of a CROSS JOIN.
  from = "links l CROSS JOIN visit_totals t";
  conditions += " AND t.link_id = l.id AND l.deleted_at IS NULL";
  for (const std::string& tag : choice.tags) {
    if (&tag == &choice.tags.front()) {
      from = "link_tags g CROSS JOIN " + from;
      conditions += " AND l.id = g.link_id AND g.tag = " + bind(tag);
    } else {
      conditions += fmt::format(
          " AND EXISTS (SELECT 1 FROM link_tags WHERE link_id = l.id AND tag = {})", bind(tag));
    }
  }
  if (choice.link_id) conditions += " AND l.id = " + bind(choice.link_id);
  if (choice.user_id) conditions += " AND l.user_id = " + bind(choice.user_id);
  if (choice.domain_id) conditions += " AND l.domain_id = " + bind(choice.domain_id);
  // This repeats the condition of a partial index, so that the planner can use it.
  if (choice.domain_id.value_or(kDefaultDomain) != kDefaultDomain)
    conditions += " AND l.domain_id != 0";
  if (choice.reader) require_reader(*choice.reader, choice.is_narrow());
}

std::string VisitedLinks::bind(SqlValue value) {
  parameters.push_back(value);
  return fmt::format("?{}", parameters.size());
}

void VisitedLinks::require_reader(const LinkChoice::Reader& reader, bool has_few_links) {
  group_ids_ = fmt::format(",{},", fmt::join(reader.group_ids, ","));
  const std::string own = "user_id = " + bind(reader.user_id);
  const std::string open =
      fmt::format("(shared = 1 OR instr({}, ',' || group_id || ',') > 0)", bind(group_ids_));
  conditions += has_few_links
                    ? fmt::format(" AND ({} OR {})", own, open)
                    : fmt::format(
                          " AND l.id IN (SELECT id FROM links WHERE {} UNION ALL SELECT id "
                          "FROM links WHERE (shared = 1 OR group_id != 0) AND {})",
                          own, open);
}

}  // namespace shorty
