#include "shorty/store/postgres/copy.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sql/schema_model.h"
#include "shorty/store/sql/search/trigram_search.h"
#include "shorty/store/sql/sql_id_table.h"

namespace shorty::postgres {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{1024} * 1024;

/// Rows travel as JSON objects, which both engines can match to columns by name.
std::int64_t copy_table(SqlConnection& source, SqlConnection& destination,
                        const std::string& table) {
  const std::vector<std::string> members = source.all(
      "SELECT quote(name) || ', \"' || name || '\"' FROM pragma_table_info(?1)", {table}, text_in);
  const std::string insert = fmt::format(
      "INSERT INTO {0} SELECT * FROM json_populate_recordset(NULL::{0}, ?1::json)", table);
  std::int64_t unconfirmed = 0;
  std::int64_t rows = 0;
  std::string batch;
  const auto flush = [&] {
    if (!batch.empty()) unconfirmed -= destination.execute(insert, {batch + ']'});
    batch.clear();
  };
  destination.execute("DELETE FROM " + table, {});
  source.query(fmt::format("SELECT json_object({}) FROM {}", join(members, ", "), table), {},
               [&](SqlRow& row) {
                 batch += batch.empty() ? '[' : ',';
                 batch += row.text();
                 ++rows;
                 ++unconfirmed;
                 if (batch.size() >= kBatchBytes) flush();
               });
  flush();
  if (unconfirmed != 0) {
    fail(ErrorCode::unavailable, "{} rows of the table {} did not arrive, so nothing was copied",
         unconfirmed, table);
  }
  destination.execute("ANALYZE " + table, {});
  return rows;
}

}  // namespace

CopySummary copy_tables(SqlConnection& source, SqlConnection& destination, const std::string& name,
                        UnixMs now) {
  // No ID may be issued meanwhile, from a secret and counters that are about to be replaced.
  destination.execute("LOCK TABLE id_state, counters, spans, leases", {});
  for (const char* table : {"users", "counters", "spans", "leases"}) {
    if (destination.integer(fmt::format("SELECT 1 FROM {} LIMIT 1", table)) == 0) continue;
    fail(ErrorCode::conflict,
         "the database {} is in use, since it has {}; copy to an empty one, or add to it with "
         "'shorty export' and 'shorty import'",
         quote(name), table);
  }
  CopySummary summary;
  for (const std::string& table :
       source.all("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' "
                  "AND name != 'leases'",
                  {}, text_in)) {
    if (is_only_sqlites(table)) continue;
    const std::int64_t rows = copy_table(source, destination, table);
    if (table == "links") summary.links = rows;
  }
  TrigramSearch(destination).fill();
  for (const char* table : {"users", "user_groups"}) {
    destination.execute(
        fmt::format("SELECT setval(pg_get_serial_sequence('{0}', 'id'), max(id)) FROM {0}", table),
        {});
  }
  destination.execute("SELECT setval('events_position_seq', max(position)) FROM events", {});
  put_counters_ahead(destination);
  summary.users = destination.integer("SELECT count(*) FROM users WHERE is_removed = 0");
  summary.source_in_use = source.integer("SELECT 1 FROM leases WHERE expires_at > ?1", {now}) != 0;
  return summary;
}

}  // namespace shorty::postgres
