#include "shorty/store/sql/sql_link_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sql/link_query.h"
#include "shorty/store/sql/link_rows.h"

namespace shorty {
namespace {

/// A condition on `links l`, given the user's ID or -1 as ?1.
std::string_view live_and_owned_by(std::optional<std::int64_t> user_id) {
  return user_id ? "l.deleted_at IS NULL AND l.user_id = ?1" : "l.deleted_at IS NULL AND ?1 < 0";
}

struct Writes {
  explicit Writes(SqlEngine engine) {
    const std::vector<std::string> columns = written_link_columns(engine);
    std::vector<std::string> parameters;
    std::vector<std::string> assignments;
    for (const std::string& column : columns) {
      parameters.push_back(fmt::format("?{}", parameters.size() + 1));
      if (column != "id") assignments.push_back(column + " = " + parameters.back());
    }
    insert = fmt::format("INSERT INTO links ({}) VALUES ({})", join(columns, ", "),
                         join(parameters, ", "));
    insert_if_free = insert + " ON CONFLICT DO NOTHING";
    update = fmt::format("UPDATE links SET {} WHERE id = ?1", join(assignments, ", "));
    update_revision = fmt::format("{} AND revision = ?{}", update, parameters.size() + 1);
  }

  std::string insert;
  std::string insert_if_free;
  std::string update;
  /// Its last parameter is the revision that the link must have.
  std::string update_revision;
};

const Writes& writes_on(SqlEngine engine) {
  static const Writes on_sqlite(SqlEngine::sqlite);
  static const Writes on_postgresql(SqlEngine::postgresql);
  return engine == SqlEngine::sqlite ? on_sqlite : on_postgresql;
}

/// On Citus, a commit that was cut off can reach a shard after the next writer has had its turn.
Error still_being_saved(std::int64_t link_id) {
  return {
      ErrorCode::unavailable,
      fmt::format("a change of the link with the ID {} is still being saved; try again", link_id)};
}

}  // namespace

SqlLinkTable::SqlLinkTable(SqlConnection& sql, SqlAccess access) : sql_(sql) {
  if (sql.engine() == SqlEngine::sqlite) targets_.emplace(sql, access);
}

std::optional<Link> SqlLinkTable::by_id(std::int64_t id) {
  static const LinkSelect select("l.id = ?1", {}, "?1");
  std::vector<Link> links = select.run(sql_, {id});
  // Events are on the coordinator, which commits before the link's worker does.
  if (links.empty() && sql_.is_sharded() &&
      sql_.integer("SELECT 1 FROM events WHERE link_id = ?1 AND owner_id IS NULL LIMIT 1", {id}) !=
          0) {
    links = select.run(sql_, {id});
    if (links.empty()) throw still_being_saved(id);
  }
  if (links.empty()) return std::nullopt;
  return std::move(links.front());
}

void SqlLinkTable::find_alike(const Link& like, const std::function<bool(Link&)>& take) {
  // Adding zero keeps the planner off the index of the user's links, who may have millions.
  static const std::string alike =
      "l.target = ?2 AND l.user_id + 0 = (SELECT id FROM users WHERE name = ?3) AND "
      "l.domain_id + 0 = ?4 AND l.deleted_at IS NULL AND ";
  static const LinkSelect by_index(
      alike + "l.target_hash = ?1 AND l.id <= ?5 ORDER BY l.id DESC LIMIT 500");
  static const LinkSelect by_table(
      alike +
          "l.id = t.link_id AND t.hash = ?1 AND t.link_id <= ?5 ORDER BY t.link_id DESC LIMIT 500",
      "link_targets t CROSS JOIN ");
  static const LinkSelect by_own_id(alike + "l.id = ?1");
  const std::int64_t hash = target_hash(like.target);
  if (targets_) {
    for (const std::int64_t id : targets_->search_tail(hash)) {
      for (Link& link : by_own_id.run(sql_, {id, like.target, like.user, like.domain_id})) {
        if (take(link)) return;
      }
    }
  }
  for (std::int64_t last_id = targets_ ? targets_->end() : INT64_MAX;;) {
    std::vector<Link> links =
        (targets_ ? by_table : by_index)
            .run(sql_, {hash, like.target, like.user, like.domain_id, last_id});
    for (Link& link : links) {
      last_id = link.id - 1;
      if (take(link)) return;
    }
    if (links.size() < 500) return;
  }
}

std::set<std::string> SqlLinkTable::unused_targets(std::span<const std::string_view> targets) {
  if (sql_.engine() == SqlEngine::sqlite) return {};
  std::vector<std::int64_t> hashes(targets.size());
  std::transform(targets.begin(), targets.end(), hashes.begin(), target_hash);
  std::set<std::int64_t> used;
  sql_.query("SELECT DISTINCT target_hash FROM links WHERE target_hash = ANY (?1::bigint[])",
             {postgres_array(hashes)}, [&](SqlRow& row) { used.insert(row.integer()); });
  std::set<std::string> unused;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!used.contains(hashes[i])) unused.emplace(targets[i]);
  }
  return unused;
}

std::vector<Link> SqlLinkTable::list(const LinkFilter& filter) {
  if (!filter.search.empty()) return search_index().find(filter);
  constexpr std::int64_t kLongPage = 200;
  LinkQuery query(filter, sql_.engine());
  if (sql_.is_sharded() && filter.limit > kLongPage) query.end_after(sql_, filter.limit);
  return query.run(sql_);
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

std::vector<LinkEnd> SqlLinkTable::ends_after(std::int64_t id, std::int64_t limit, UnixMs now) {
  return sql_.all(
      "SELECT l.id, l.deleted_at, l.created_at, l.expires_at, CASE WHEN l.max_visits IS NOT NULL "
      "THEN "
      "(SELECT last_day FROM visit_totals WHERE link_id = l.id AND visits >= l.max_visits) END "
      "FROM links l WHERE l.id > ?1 ORDER BY l.id LIMIT ?2",
      {id, limit}, [now](SqlRow& row) {
        LinkEnd end{row.integer()};
        if (row.optional_integer()) return end;
        const UnixMs created_at = row.integer();
        end.time = row.optional_integer().value_or(INT64_MAX);
        // An imported link may have been used up on no known day.
        if (const auto last_day = row.optional_integer()) {
          end.time = std::min({end.time, now, std::max((*last_day + 1) * kDayMs, created_at)});
        }
        return end;
      });
}

/// Only where writers take turns is an ID above all others sure to be free.
bool SqlLinkTable::raises_highest_id(std::int64_t id) {
  if (sql_.engine() != SqlEngine::sqlite) return false;
  if (!highest_id_) highest_id_ = sql_.integer("SELECT max(id) FROM links");
  if (id <= *highest_id_) return false;
  highest_id_ = id;
  return true;
}

bool SqlLinkTable::insert_row(const Link& link) {
  const Writes& writes = writes_on(sql_.engine());
  const SqlParameters row = values_.of(link, sql_.engine());
  if (sql_.presumes_free_keys() || raises_highest_id(link.id)) {
    sql_.add_row(writes.insert, row);
    has_held_rows_ = true;
    return true;
  }
  // Only rows of links can hold this ID, so those of other tables wait on.
  return (has_held_rows_ ? sql_.execute(writes.insert_if_free, row)
                         : sql_.execute_apart(writes.insert_if_free, row)) == 1;
}

bool SqlLinkTable::insert(const Link& link) {
  if (!insert_row(link)) return false;
  search_index().note(link, true);
  if (targets_) targets_->add(link);
  index_tags(link);
  return true;
}

void SqlLinkTable::update(const Link& before, const Link& after) {
  const SqlEngine engine = sql_.engine();
  const SqlParameters values = values_.of(after, engine);
  if (sql_.is_sharded()) {
    std::vector<SqlValue> with_revision(values.begin(), values.end());
    with_revision.emplace_back(before.revision);
    if (sql_.execute(writes_on(engine).update_revision, with_revision) == 0)
      throw still_being_saved(before.id);
  } else {
    sql_.send(writes_on(engine).update, values);
  }
  search_index().note(after, false);
  if (targets_) targets_->change(before, after);
  if (before.tags == after.tags) return;
  unindex_tags(before);
  index_tags(after);
}

void SqlLinkTable::erase(const Link& link) {
  if (!sql_.is_sharded()) {
    sql_.send("DELETE FROM links WHERE id = ?1", {link.id});
  } else if (sql_.execute("DELETE FROM links WHERE id = ?1 AND revision = ?2",
                          {link.id, link.revision}) == 0) {
    throw still_being_saved(link.id);
  }
  search_index().forget(link.id);
  if (targets_) targets_->remove(link);
  unindex_tags(link);
}

void SqlLinkTable::finish() {
  if (targets_) targets_->take_in_what_is_due();
}

SearchIndex& SqlLinkTable::search_index() {
  if (!search_index_) search_index_ = search_index_of(sql_);
  return *search_index_;
}

void SqlLinkTable::index_tags(const Link& link) {
  for (const std::string& tag : link.tags) {
    sql_.add_row("INSERT INTO link_tags (tag, link_id) VALUES (?1, ?2)", {tag, link.id});
  }
}

void SqlLinkTable::unindex_tags(const Link& link) {
  for (const std::string& tag : link.tags) {
    sql_.send("DELETE FROM link_tags WHERE tag = ?1 AND link_id = ?2", {tag, link.id});
  }
}

}  // namespace shorty
