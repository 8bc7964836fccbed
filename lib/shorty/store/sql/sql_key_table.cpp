#include "shorty/store/sql/sql_key_table.h"

#include <span>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/links/keys/alias.h"
#include "shorty/store/sql/sql_link_table.h"

namespace shorty {
namespace {

constexpr std::string_view kInsert =
    "INSERT INTO redirects (stem, branch, domain_id, key, link_id, is_alias, created_at, record) "
    "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";

constexpr std::string_view kOfLink =
    "stem = ?1 AND branch = ?2 AND domain_id = ?3 AND key = ?4 AND link_id = ?5";

// Citus commits a change, and so its notice, on the coordinator before it does on the shard. Until
// then the old row carries the writer's transaction, which is not yet over on that worker.
constexpr std::string_view kIsChanging =
    ", (r.xmax != '0'::xid AND age(r.xmax) <= "
    "age(xid(pg_snapshot_xmin(pg_current_snapshot()))))::int";

/// The parameters of kInsert, which view `key` and `record`.
std::array<SqlValue, 8> new_row(const Link& link, std::string_view key, const std::string& record) {
  const KeyPlace place = place_of(key);
  return {place.stem,      place.branch, link.domain_id, key, link.id, key != link.generated_key,
          link.created_at, record};
}

void delete_row(SqlConnection& sql, const std::string& query, const Link& link,
                std::string_view key) {
  const KeyPlace place = place_of(key);
  sql.send(query, {place.stem, place.branch, link.domain_id, key, link.id});
}

/// Adds to one of PostgreSQL's arrays, which lacks its closing brace.
void add_element(std::string& array, const SqlValue& value) {
  array += array.empty() ? '{' : ',';
  if (value.kind != SqlValue::Kind::text) {
    array += std::to_string(value.integer);
    return;
  }
  array += '"';
  for (const char c : value.text) {
    if (c == '"' || c == '\\') array += '\\';
    array += c;
  }
  array += '"';
}

/// On PostgreSQL, where a statement costs several times what its row does.
void insert_at_once(SqlConnection& sql, const std::vector<Link>& links) {
  std::array<std::string, 8> columns;
  for (const Link& link : links) {
    const std::string record = encode_record(link);
    for (const std::string& key : link.keys()) {
      auto column = columns.begin();
      for (const SqlValue& value : new_row(link, key, record)) add_element(*column++, value);
    }
  }
  for (std::string& column : columns) column += column.empty() ? "{}" : "}";
  sql.send(
      "INSERT INTO redirects (stem, branch, domain_id, key, link_id, is_alias, created_at, record) "
      "SELECT unnest(?1::bigint[]), unnest(?2::bigint[]), unnest(?3::int[]), unnest(?4::text[]), "
      "unnest(?5::bigint[]), unnest(?6::smallint[]), unnest(?7::bigint[]), unnest(?8::text[])",
      std::vector<SqlValue>(columns.begin(), columns.end()));
}

}  // namespace

KeyRangeQuery::KeyRangeQuery(std::string_view more_columns) {
  for (std::size_t shape = 0; shape < texts_.size(); ++shape) {
    const std::string select = fmt::format(
        "SELECT domain_id, key, is_alias, created_at, link_id, record{} FROM redirects r WHERE "
        "stem "
        "= ?1 AND domain_id {} AND branch",
        more_columns, shape % 2 == 1 ? "IN (?2, 0)" : "= ?2");
    texts_.at(shape) =
        shape < 2 ? select + " = 0"
                  : fmt::format(
                        "{0} IN (0, ?3, ?4, ?5, ?6, ?7, ?8, ?9) UNION ALL SELECT * FROM ({0} > 0 "
                        "LIMIT 1) AS beneath",
                        select);
  }
}

void KeyRangeQuery::run(SqlConnection& sql, const KeyRange& range,
                        const std::function<void(KeyRow&&, SqlRow&)>& read) const {
  const bool has_branches = !range.branches.empty();
  std::array<SqlValue, 1 + kMaxKeySegments> values{range.stem, range.domain_id};
  for (std::size_t i = 2; has_branches && i < values.size(); ++i) {
    values.at(i) = i - 2 < range.branches.size() ? range.branches[i - 2] : 0;
  }
  sql.query(
      texts_.at((has_branches ? 2U : 0U) + (range.with_default_domain ? 1U : 0U)),
      std::span<const SqlValue>(values).first(has_branches ? values.size() : 2), [&](SqlRow& row) {
        KeyRow key{row.integer(), row.text(), row.boolean(), row.integer()};
        const std::int64_t link_id = row.integer();
        std::optional<RedirectRecord> link = decode_record(link_id, row.text());
        if (!link) {
          fail(ErrorCode::unavailable, "the key {} is damaged; run 'shorty check'", quote(key.key));
        }
        key.link = std::move(*link);
        read(std::move(key), row);
      });
}

std::vector<KeyRow> SqlKeyTable::rows(const KeyRange& range) {
  static const KeyRangeQuery query;
  static const KeyRangeQuery on_shard(kIsChanging);
  const bool is_sharded = sql_.is_sharded();
  std::vector<KeyRow> keys;
  (is_sharded ? on_shard : query).run(sql_, range, [&](KeyRow&& key, SqlRow& more) {
    key.is_changing = is_sharded && more.boolean();
    keys.push_back(std::move(key));
  });
  return keys;
}

bool SqlKeyTable::claim(const Link& link, std::string_view key) {
  static const std::string query = std::string(kInsert) + " ON CONFLICT DO NOTHING";
  if (sql_.presumes_free_keys()) {
    sql_.add_row(kInsert, new_row(link, key, encode_record(link)));
    return true;
  }
  if (sql_.is_sharded()) mark_rivals_as_changing(link.domain_id, key);
  return sql_.execute_apart(query, new_row(link, key, encode_record(link))) == 1;
}

/// A new key may take visits from the key that it lies beneath, and from the default domain's.
void SqlKeyTable::mark_rivals_as_changing(std::int64_t domain_id, std::string_view key) {
  const KeyPlace place = place_of(key);
  if (place.branch != 0) {
    sql_.send(
        "UPDATE redirects SET record = record WHERE stem = ?1 AND branch = 0 AND domain_id = ?2",
        {place.stem, domain_id});
  }
  if (domain_id != kDefaultDomain && marked_stems_.insert(place.stem).second) {
    sql_.send("UPDATE redirects SET record = record WHERE stem = ?1 AND domain_id = 0",
              {place.stem});
  }
}

void SqlKeyTable::refresh(const Link& link, std::string_view key) {
  static const std::string query =
      fmt::format("UPDATE redirects SET record = ?6 WHERE {}", kOfLink);
  const KeyPlace place = place_of(key);
  sql_.send(query, {place.stem, place.branch, link.domain_id, key, link.id, encode_record(link)});
}

void SqlKeyTable::release(const Link& link, std::string_view key) {
  static const std::string query = fmt::format("DELETE FROM redirects WHERE {}", kOfLink);
  delete_row(sql_, query, link, key);
}

std::vector<RetiredKey> SqlKeyTable::retired(std::int64_t domain_id, KeyPlace place) {
  return sql_.all(
      "SELECT key, is_alias, link_id, user_id FROM retired_keys WHERE stem = ?1 AND "
      "branch = ?2 AND domain_id = ?3 ORDER BY turn DESC",
      {place.stem, place.branch, domain_id}, [](SqlRow& row) {
        return RetiredKey{row.text(), row.boolean(), row.integer(), row.integer()};
      });
}

void SqlKeyTable::retire(const Link& link, std::string_view key) {
  const KeyPlace place = place_of(key);
  forget_retired(link, key);
  sql_.send(
      "INSERT INTO retired_keys (stem, branch, domain_id, key, link_id, is_alias, user_id, "
      "turn) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce(max(turn), 0) + 1 FROM "
      "retired_keys WHERE stem = ?1 AND branch = ?2 AND domain_id = ?3",
      {place.stem, place.branch, link.domain_id, key, link.id, key != link.generated_key,
       link.user_id});
}

void SqlKeyTable::forget_retired(const Link& link, std::string_view key) {
  static const std::string query = fmt::format("DELETE FROM retired_keys WHERE {}", kOfLink);
  delete_row(sql_, query, link, key);
}

std::vector<std::string> SqlKeyTable::shared_aliases(std::int64_t domain_id, std::string_view text,
                                                     std::int64_t limit) {
  // It repeats the conditions of the partial index, so that the planner can use it.
  static const std::string query = fmt::format(
      "SELECT * FROM ({0} >= ?2 ORDER BY alias LIMIT ?3) AS later UNION ALL "
      "SELECT * FROM ({0} < ?2 ORDER BY alias DESC LIMIT ?3) AS earlier",
      "SELECT alias FROM links WHERE shared != 0 AND alias IS NOT NULL AND deleted_at IS NULL AND "
      "domain_id = ?1 AND alias");
  return sql_.all(query, {domain_id, text, limit}, text_in);
}

void fill_redirects(SqlConnection& sql, const std::function<void(std::int64_t)>& progress) {
  SqlLinkTable links(sql);
  LinkFilter filter{.oldest_first = true, .limit = 5000};
  std::int64_t done = 0;
  for (auto page = links.list(filter); !page.empty(); page = links.list(filter)) {
    if (sql.engine() == SqlEngine::postgresql) {
      insert_at_once(sql, page);
    } else {
      for (const Link& link : page) {
        for (const std::string& key : link.keys()) {
          sql.send(kInsert, new_row(link, key, encode_record(link)));
        }
      }
    }
    filter.after_id = page.back().id;
    progress(done += std::ssize(page));
  }
}

}  // namespace shorty
