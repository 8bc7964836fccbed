#include "shorty/store/sql/sql_link_table.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

constexpr std::string_view kDestinationColumns =
    "l.target, l.starts_at, l.expires_at, l.max_visits, l.redirect_status, l.forward_query, "
    "l.forward_path, l.disabled";

void read_destination(SqlRow& row, Destination& link) {
  link.target = row.text();
  link.starts_at = row.optional_integer();
  link.expires_at = row.optional_integer();
  link.max_visits = row.optional_integer();
  link.redirect_status = static_cast<int>(row.integer());
  link.forward_query = row.boolean();
  link.forward_path = row.boolean();
  link.disabled = row.boolean();
}

std::string select_destination(std::string_view more_columns) {
  return fmt::format(
      "SELECT {}, length(l.password_hash), l.id{} FROM link_keys k JOIN links l ON l.id = "
      "k.link_id WHERE k.key = ?1",
      kDestinationColumns, more_columns);
}

IdentifiedDestination read_identified_destination(SqlRow& row) {
  IdentifiedDestination destination;
  read_destination(row, destination);
  destination.has_password = row.boolean();
  destination.link_id = row.integer();
  return destination;
}

std::string select_links(std::string_view from, std::string_view conditions) {
  return fmt::format(
      "SELECT {}, l.password_hash, l.id, l.generated_key, l.alias, l.other_aliases, l.title, "
      "l.tags, l.created_at, (SELECT name FROM users WHERE id = l.user_id), "
      "(SELECT visits FROM visit_totals WHERE link_id = l.id) FROM {} WHERE {}",
      kDestinationColumns, from, conditions);
}

std::vector<std::string> read_lines(SqlRow& row) {
  const std::string text = row.text();
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

Link read_link(SqlRow& row) {
  Link link;
  read_destination(row, link);
  link.password_hash = row.text();
  link.has_password = !link.password_hash.empty();
  link.id = row.integer();
  link.generated_key = row.text();
  link.alias = row.text();
  link.other_aliases = read_lines(row);
  link.title = row.text();
  link.tags = read_lines(row);
  link.created_at = row.integer();
  link.user = row.text();
  link.visits = row.integer();
  return link;
}

/// A condition on `links l`, given the user's name as ?1.
std::string_view owned_by(std::string_view user) {
  return user.empty() ? "?1 = ''" : "l.user_id = (SELECT id FROM users WHERE name = ?1)";
}

void insert_row(SqlConnection& sql, const Link& link) {
  const auto text = SqlValue::null_if_empty;
  sql.send(
      "INSERT INTO links (id, generated_key, alias, other_aliases, target_hash, user_id, "
      "created_at, starts_at, expires_at, max_visits, redirect_status, forward_query, "
      "forward_path, disabled, password_hash, title, tags, target) VALUES (?1, ?2, ?3, ?4, ?5, "
      "(SELECT id FROM users WHERE name = ?6), ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, "
      "?17, ?18)",
      {link.id, text(link.generated_key), text(link.alias), text(join(link.other_aliases, "\n")),
       target_hash(link.target), link.user, link.created_at, link.starts_at, link.expires_at,
       link.max_visits, link.redirect_status, link.forward_query, link.forward_path, link.disabled,
       text(link.password_hash), text(link.title), text(join(link.tags, "\n")), link.target});
  for (const std::string& tag : link.tags) {
    sql.send("INSERT INTO link_tags (tag, link_id) VALUES (?1, ?2)", {tag, link.id});
  }
}

std::vector<std::string> all_keys(const Link& link) {
  std::vector<std::string> keys = link.other_keys();
  keys.push_back(link.key());
  return keys;
}

void delete_row(SqlConnection& sql, const Link& link) {
  sql.send("DELETE FROM links WHERE id = ?1", {link.id});
  for (const std::string& tag : link.tags) {
    sql.send("DELETE FROM link_tags WHERE tag = ?1 AND link_id = ?2", {tag, link.id});
  }
  std::int64_t position = sql.integer("SELECT max(position) FROM key_changes");
  for (const std::string& key : all_keys(link)) {
    sql.send("INSERT INTO key_changes (position, key) VALUES (?1, ?2)", {++position, key});
  }
  sql.send("DELETE FROM key_changes WHERE position <= ?1", {position - kChangesKept});
}

}  // namespace

std::int64_t target_hash(std::string_view target) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : target) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return static_cast<std::int64_t>((hash ^ hash >> 32U) & 0x7FFFFFFFU);
}

std::optional<Link> SqlLinkTable::by_id(std::int64_t id) {
  static const std::string query = select_links("links l", "l.id = ?1");
  return sql_.one(query, {id}, read_link);
}

std::optional<Link> SqlLinkTable::by_key(std::string_view key) {
  static const std::string query =
      select_links("link_keys k JOIN links l ON l.id = k.link_id", "k.key = ?1");
  return sql_.one(query, {key}, read_link);
}

std::optional<IdentifiedDestination> SqlLinkTable::destination(std::string_view key) {
  static const std::string query = select_destination("");
  return sql_.one(query, {key}, read_identified_destination);
}

std::optional<DatedDestination> SqlLinkTable::settled_destination(std::string_view key) {
  if (sql_.engine() == SqlEngine::sqlite) return std::nullopt;
  // A row's transaction number has only 32 bits, so it is counted from the mark.
  static const std::string query =
      select_destination(", (SELECT position FROM settled)") +
      " AND (SELECT (l.xmin::text::bigint - before_transaction) & 4294967295 >= "
      "pg_snapshot_xmax(pg_current_snapshot())::text::bigint - before_transaction FROM settled)";
  return sql_.one(query, {key}, [](SqlRow& row) {
    return DatedDestination{read_identified_destination(row), row.integer()};
  });
}

std::vector<Link> SqlLinkTable::by_target(std::string_view target, std::string_view user) {
  // Adding zero keeps the planner off the index of the user's links, who may have millions.
  static const std::string query =
      select_links("links l",
                   "l.target_hash = ?1 AND l.target = ?2 AND l.user_id + 0 = (SELECT id FROM users "
                   "WHERE name = ?3) ORDER BY l.id DESC");
  return sql_.all(query, {target_hash(target), target, user}, read_link);
}

std::vector<Link> SqlLinkTable::list(const LinkFilter& filter) {
  const bool by_tag = !filter.tag.empty();
  const std::string_view id = by_tag ? "t.link_id" : "l.id";
  const std::string_view beyond = filter.oldest_first ? ">" : "<";
  const std::string_view direction = filter.oldest_first ? "ASC" : "DESC";
  const std::string_view user = "(SELECT id FROM users WHERE name = ?3)";
  std::string conditions = fmt::format("{} {} ?1", id, beyond);
  std::string order = fmt::format("{} {}", id, direction);
  if (by_tag) conditions += " AND t.tag = ?2 AND l.id = t.link_id";
  if (!filter.user.empty() && !by_tag && sql_.engine() == SqlEngine::postgresql) {
    // Put this way, only the index of users' links has the order. Otherwise the planner, knowing
    // that one user has most links, reads them all to find another's few.
    conditions =
        fmt::format("(l.user_id, l.id) {0} ({1}, ?1) AND {1} {0}= l.user_id", beyond, user);
    order = fmt::format("l.user_id {}, {}", direction, order);
  } else if (!filter.user.empty()) {
    conditions += fmt::format(" AND l.user_id = {}", user);
  }
  if (!filter.search.empty()) {
    conditions +=
        " AND contains_folded(?4, l.target, l.title, l.alias, l.generated_key, l.tags, "
        "l.other_aliases)";
  }
  conditions += fmt::format(" ORDER BY {} LIMIT ?5", order);
  return sql_.all(select_links(by_tag ? "link_tags t CROSS JOIN links l" : "links l", conditions),
                  {filter.after_id.value_or(filter.oldest_first ? -1 : INT64_MAX), filter.tag,
                   filter.user, fold_case(filter.search), filter.limit},
                  read_link);
}

LinkTotals SqlLinkTable::totals(std::string_view user) {
  const std::string query = fmt::format(
      "SELECT count(*), sum(v.visits) FROM links l LEFT JOIN visit_totals v ON v.link_id = l.id "
      "WHERE {}",
      owned_by(user));
  const auto read = [](SqlRow& row) { return LinkTotals{row.integer(), row.integer()}; };
  return sql_.one(query, {user}, read).value_or(LinkTotals());
}

std::vector<Link> SqlLinkTable::ranked(std::string_view user, LinkRanking ranking,
                                       std::int64_t skipped, std::int64_t limit) {
  constexpr std::array<std::string_view, 4> kOrders{
      "coalesce(v.visits, 0) DESC", "coalesce(v.visits, 0)", "l.created_at DESC", "random()"};
  const std::string query = fmt::format(
      "SELECT l.id FROM links l LEFT JOIN visit_totals v ON v.link_id = l.id WHERE {} "
      "ORDER BY {}, l.id DESC LIMIT ?2 OFFSET ?3",
      owned_by(user), kOrders.at(static_cast<std::size_t>(ranking)));
  std::vector<Link> links;
  for (const std::int64_t id :
       sql_.all(query, {user, limit, skipped}, [](SqlRow& row) { return row.integer(); })) {
    if (auto link = by_id(id)) links.push_back(std::move(*link));
  }
  return links;
}

std::vector<LinkTable::Alias> SqlLinkTable::aliases_like(std::string_view alias) {
  return sql_.all(
      "SELECT k.key, k.link_id FROM link_keys k JOIN links l ON l.id = k.link_id "
      "WHERE k.folded_alias = ?1 ORDER BY l.created_at, l.id",
      {fold_case(alias)}, [](SqlRow& row) {
        return Alias{row.text(), row.integer()};
      });
}

bool SqlLinkTable::claim_key(std::string_view key, bool is_alias, std::int64_t link_id) {
  return sql_.execute(
             "INSERT INTO link_keys (key, link_id, folded_alias) VALUES (?1, ?2, ?3) "
             "ON CONFLICT DO NOTHING",
             {key, link_id, SqlValue::null_if_empty(is_alias ? fold_case(key) : "")}) == 1;
}

void SqlLinkTable::insert(const Link& link) { insert_row(sql_, link); }

void SqlLinkTable::update(const Link& before, const Link& after) {
  delete_row(sql_, before);
  insert_row(sql_, after);
}

void SqlLinkTable::remove(const Link& link) {
  delete_row(sql_, link);
  for (const std::string& key : all_keys(link)) {
    sql_.send("DELETE FROM link_keys WHERE key = ?1", {key});
  }
  sql_.send("DELETE FROM visit_totals WHERE link_id = ?1", {link.id});
  sql_.send("DELETE FROM visit_counts WHERE link_id = ?1", {link.id});
}

KeyChanges SqlLinkTable::changes_since(std::optional<std::int64_t> position) {
  KeyChanges changes;
  changes.position = sql_.integer("SELECT max(position) FROM key_changes");
  if (!position || *position == changes.position) return changes;
  changes.keys = sql_.all(
      "SELECT key FROM key_changes WHERE position > ?1 AND position <= ?2 ORDER BY position",
      {*position, changes.position}, [](SqlRow& row) { return row.text(); });
  changes.incomplete = !std::cmp_equal(changes.keys.size(), changes.position - *position);
  return changes;
}

}  // namespace shorty
