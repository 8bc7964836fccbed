#include "shorty/store/sqlite/check.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

/// Compares the size in the file's header with its real one, which SQLite calls only `malformed`.
std::optional<std::string> truncation(const std::string& path, Clock& clock) {
  LockPatience patience{clock, 0};
  const SqliteConnection connection(path, SqliteConnection::Mode::unchanging, patience);
  const OpenFiles files = connection.files();
  const FileHeader header = files.header();
  const std::int64_t expected = header.pages * header.page_bytes;
  const std::int64_t size = files.file_bytes();
  if (size >= expected) return {};
  return fmt::format("the file is cut short: it has {} of its {} bytes", size, expected);
}

CheckReport check_pages(SqlConnection& sql) {
  CheckReport report;
  try {
    sql.query("PRAGMA integrity_check(10)", {}, [&](SqlRow& row) {
      const std::string text = row.text();
      for (const std::string_view line : split(text, '\n')) {
        if (line == "ok" || line.starts_with("***")) continue;
        report.problems.push_back("damaged pages: " + escape_controls(line));
      }
    });
  } catch (const Error& error) {
    if (report.problems.empty()) report.problems.emplace_back(error.what());
  }
  return report;
}

CheckReport check_schema(SqlConnection& sql, Clock& clock) {
  constexpr std::string_view kParts =
      "SELECT type || ' ' || name FROM sqlite_master UNION ALL SELECT 'column ' || m.name || '.' "
      "|| c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'";
  std::vector<std::string> expected;
  read_as_empty("a new database", clock,
                [&](SqlConnection& model) { expected = model.all(kParts, {}, text_in); });
  return check_schema_parts(expected, sql.all(kParts, {}, text_in));
}

/// An upgrade makes the rows of keys and targets anew from the links, which hides what older
/// releases would suffer.
CheckReport check_indexes_of_schema_1(SqlConnection& sql) {
  CheckReport report =
      check_schema_parts({"index links_by_target"},
                         sql.all("SELECT type || ' ' || name FROM sqlite_master", {}, text_in));
  sql.query(
      "SELECT key FROM link_keys WHERE NOT EXISTS (SELECT 1 FROM links WHERE id = link_id AND "
      "instr(printf('\n%s\n%s\n%s\n', generated_key, alias, other_aliases), '\n' || key || '\n')) "
      "LIMIT 10",
      {}, [&](SqlRow& row) {
        report.problems.push_back(
            fmt::format("the key {} leads to no link that lists it", quote(row.text())));
      });
  sql.query(
      "SELECT coalesce(alias, generated_key) FROM links LEFT JOIN (SELECT link_id, count(*) AS "
      "found FROM link_keys GROUP BY link_id) ON link_id = id WHERE coalesce(found, 0) < "
      "(generated_key NOT NULL) + (alias NOT NULL) + coalesce(1 + length(other_aliases) - "
      "length(replace(other_aliases, '\n', '')), 0) LIMIT 10",
      {}, [&](SqlRow& row) {
        report.problems.push_back(
            fmt::format("the link {} cannot be reached by one of its keys", quote(row.text())));
      });
  return report;
}

}  // namespace

CheckReport check_database(SqliteDatabase& database, Clock& clock) {
  const DatabaseFile file = inspect_database_file(database.path());
  if (!file.has_content) throw no_database(database.path());
  // With a log, the file is in use, and may be in the middle of growing.
  if (const auto problem = file.has_log ? std::nullopt : truncation(database.path(), clock)) {
    return {0, {*problem}};
  }
  CheckReport report;
  const bool found = database.read_as_stored([&](SqliteConnection& stored) {
    stored.execute("PRAGMA cache_size = -65536", {});
    report = check_pages(stored);
    if (report.problems.empty() && checked_schema_version(stored) == 1) {
      report = check_indexes_of_schema_1(stored);
    }
  });
  if (!found) throw no_database(database.path());
  if (!report.problems.empty()) return report;
  database.read_without_upgrading();
  database.read_snapshot([&](SqlConnection& sql) {
    report = check_schema(sql, clock);
    if (report.problems.empty()) report = check_consistency(sql);
  });
  return report;
}

}  // namespace shorty
