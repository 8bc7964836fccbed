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

}  // namespace

CheckReport check_database(SqliteDatabase& database, Clock& clock) {
  const DatabaseFile file = inspect_database_file(database.path());
  if (!file.has_content) throw no_database(database.path());
  // With a log, the file is in use, and may be in the middle of growing.
  if (const auto problem = file.has_log ? std::nullopt : truncation(database.path(), clock)) {
    return {0, {*problem}};
  }
  CheckReport report;
  database.read([&](SqlConnection& sql) {
    // A file without tables reads as an empty database in memory.
    if (sql.integer("SELECT length(file) FROM pragma_database_list") == 0) {
      throw no_database(database.path());
    }
    sql.execute("PRAGMA cache_size = -65536", {});
    sql.execute("BEGIN", {});
    report = check_pages(sql);
    if (report.problems.empty()) report = check_schema(sql, clock);
    if (report.problems.empty()) report = check_consistency(sql);
    sql.execute("ROLLBACK", {});
  });
  return report;
}

}  // namespace shorty
