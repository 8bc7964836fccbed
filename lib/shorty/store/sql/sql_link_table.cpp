#include "shorty/store/sql/sql_link_table.h"

#include <fmt/format.h>

#include <array>

#include "shorty/base/text/text.h"
#include "shorty/store/sql/link_rows.h"

namespace shorty {
namespace {

/// A condition on `links l`, given the user's ID or -1 as ?1.
std::string_view live_and_owned_by(std::optional<std::int64_t> user_id) {
  return user_id ? "l.deleted_at IS NULL AND l.user_id = ?1" : "l.deleted_at IS NULL AND ?1 < 0";
}

/// `?1, ?2, ...` for all written columns, or `column = ?2, ...` for all but the ID.
std::string column_parameters(bool as_assignments) {
  std::vector<std::string> parts;
  const std::vector<std::string>& columns = written_link_columns();
  for (std::size_t i = as_assignments ? 1 : 0; i < columns.size(); ++i) {
    parts.push_back(fmt::format("{}?{}", as_assignments ? columns[i] + " = " : "", i + 1));
  }
  return join(parts, ", ");
}

}  // namespace

std::optional<Link> SqlLinkTable::by_id(std::int64_t id) {
  static const std::string query = select_links("l.id = ?1");
  return sql_.one(query, {id}, read_link);
}

void SqlLinkTable::find_alike(const Link& like, const std::function<bool(Link&)>& take) {
  // Adding zero keeps the planner off the index of the user's links, who may have millions.
  static const std::string query = select_links(
      "l.target_hash = ?1 AND l.target = ?2 AND l.user_id + 0 = (SELECT id FROM users WHERE name = "
      "?3) AND l.domain_id + 0 = ?4 AND l.deleted_at IS NULL AND l.id < ?5 ORDER BY l.id DESC "
      "LIMIT 500");
  for (std::int64_t before = INT64_MAX;;) {
    std::vector<Link> links =
        sql_.all(query, {target_hash(like.target), like.target, like.user, like.domain_id, before},
                 read_link);
    for (Link& link : links) {
      before = link.id;
      if (take(link)) return;
    }
    if (links.size() < 500) return;
  }
}

std::vector<Link> SqlLinkTable::list(const LinkFilter& filter) {
  const bool by_tag = !filter.tag.empty();
  const std::string_view id = by_tag ? "t.link_id" : "l.id";
  const std::string_view beyond = filter.oldest_first ? ">" : "<";
  const std::string_view direction = filter.oldest_first ? "ASC" : "DESC";
  std::string conditions = fmt::format("{} {} ?1", id, beyond);
  std::string order = fmt::format("{} {}", id, direction);
  if (by_tag) conditions += " AND t.tag = ?2 AND l.id = t.link_id";
  if (filter.user_id && !by_tag && sql_.engine() == SqlEngine::postgresql) {
    // Put this way, only the index of users' links has the order. Otherwise the planner, knowing
    // that one user has most links, reads them all to find another's few.
    conditions = fmt::format("(l.user_id, l.id) {0} (?3, ?1) AND ?3 {0}= l.user_id", beyond);
    order = fmt::format("l.user_id {}, {}", direction, order);
  } else if (filter.user_id) {
    conditions += " AND l.user_id = ?3";
  }
  if (!filter.search.empty()) {
    conditions +=
        " AND contains_folded(?4, l.target, l.title, l.alias, l.generated_key, l.tags, "
        "l.other_aliases)";
  }
  if (filter.domain_id) conditions += " AND l.domain_id = ?5";
  // These repeat the conditions of the partial indexes, so that the planner can use them.
  if (filter.domain_id.value_or(kDefaultDomain) != kDefaultDomain)
    conditions += " AND l.domain_id != 0";
  conditions += filter.deleted_before ? " AND l.deleted_at IS NOT NULL AND l.deleted_at < ?6"
                                      : " AND l.deleted_at IS NULL";
  conditions += fmt::format(" ORDER BY {} LIMIT ?7", order);
  return sql_.all(select_links(conditions, by_tag ? "link_tags t CROSS JOIN " : ""),
                  {filter.after_id.value_or(filter.oldest_first ? -1 : INT64_MAX), filter.tag,
                   filter.user_id.value_or(0), filter.search, filter.domain_id.value_or(0),
                   filter.deleted_before.value_or(0), filter.limit},
                  read_link);
}

LinkTotals SqlLinkTable::totals(std::optional<std::int64_t> user_id) {
  const std::string query = fmt::format(
      "SELECT count(*), sum(v.visits) FROM links l LEFT JOIN visit_totals v ON v.link_id = l.id "
      "WHERE {}",
      live_and_owned_by(user_id));
  const auto read = [](SqlRow& row) { return LinkTotals{row.integer(), row.integer()}; };
  return sql_.one(query, {user_id.value_or(-1)}, read).value_or(LinkTotals());
}

std::vector<Link> SqlLinkTable::ranked(std::optional<std::int64_t> user_id, LinkRanking ranking,
                                       std::int64_t skipped, std::int64_t limit) {
  constexpr std::array<std::string_view, 4> kOrders{
      "coalesce(v.visits, 0) DESC", "coalesce(v.visits, 0)", "l.created_at DESC", "random()"};
  const std::string query = fmt::format(
      "SELECT l.id FROM links l LEFT JOIN visit_totals v ON v.link_id = l.id WHERE {} "
      "ORDER BY {}, l.id DESC LIMIT ?2 OFFSET ?3",
      live_and_owned_by(user_id), kOrders.at(static_cast<std::size_t>(ranking)));
  std::vector<Link> links;
  for (const std::int64_t id : sql_.all(query, {user_id.value_or(-1), limit, skipped},
                                        [](SqlRow& row) { return row.integer(); })) {
    if (auto link = by_id(id)) links.push_back(std::move(*link));
  }
  return links;
}

bool SqlLinkTable::insert(const Link& link) {
  static const std::string query =
      fmt::format("INSERT INTO links ({}) VALUES ({}) ON CONFLICT DO NOTHING",
                  join(written_link_columns(), ", "), column_parameters(false));
  if (sql_.execute(query, LinkValues(link).parameters()) == 0) return false;
  index_tags(link);
  return true;
}

void SqlLinkTable::update(const Link& before, const Link& after) {
  static const std::string query =
      fmt::format("UPDATE links SET {} WHERE id = ?1", column_parameters(true));
  sql_.send(query, LinkValues(after).parameters());
  if (before.tags == after.tags) return;
  unindex_tags(before);
  index_tags(after);
}

void SqlLinkTable::erase(const Link& link) {
  sql_.send("DELETE FROM links WHERE id = ?1", {link.id});
  unindex_tags(link);
}

void SqlLinkTable::index_tags(const Link& link) {
  for (const std::string& tag : link.tags) {
    sql_.send("INSERT INTO link_tags (tag, link_id) VALUES (?1, ?2)", {tag, link.id});
  }
}

void SqlLinkTable::unindex_tags(const Link& link) {
  for (const std::string& tag : link.tags) {
    sql_.send("DELETE FROM link_tags WHERE tag = ?1 AND link_id = ?2", {tag, link.id});
  }
}

}  // namespace shorty
