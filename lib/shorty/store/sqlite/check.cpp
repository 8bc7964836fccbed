#include "shorty/store/sqlite/check.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

/// Compares the size in the file's header with its real one, which SQLite calls only `malformed`.
std::optional<std::string> truncation(const std::string& path) {
  std::array<unsigned char, 32> header{};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool whole = read(descriptor, header.data(), header.size()) == std::ssize(header);
  const std::int64_t size = lseek(descriptor, 0, SEEK_END);
  close(descriptor);
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::int64_t value = 0;
    for (std::size_t i = 0; i < bytes; ++i) value = value * 256 + header.at(at + i);
    return value;
  };
  const std::int64_t expected = number(16, 2) * number(28, 4);
  const std::string_view magic = "SQLite format 3";
  if (!whole || !std::equal(magic.begin(), magic.end(), header.begin()) || size >= expected)
    return {};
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
  if (const auto problem = file.has_log ? std::nullopt : truncation(database.path())) {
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
