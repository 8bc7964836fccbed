#include "shorty/store/sqlite/sqlite_connection.h"
#include "tests/unit/support/check.h"
#include "tests/unit/support/temp_store.h"

namespace shorty::test {
namespace {

struct NumberTable {
  NumberTable() { sql.run_script("CREATE TABLE numbers (number INTEGER PRIMARY KEY, text TEXT)"); }

  void add(std::int64_t first, std::int64_t last) {
    for (std::int64_t number = first; number <= last; ++number) {
      const std::string text = std::to_string(number);
      sql.add_row("INSERT INTO numbers (number, text) VALUES (?1, ?2)",
                  {number, number % 3 == 0 ? SqlValue() : SqlValue(text)});
    }
  }

  std::int64_t right_rows() {
    return sql.integer(
        "SELECT count(*) FROM numbers WHERE text IS iif(number % 3, number || '', NULL)");
  }

  LockPatience patience{system_clock(), 0};
  SqliteConnection sql{"numbers", SqliteConnection::Mode::in_memory, patience};
};

}  // namespace

TEST_CASE("held rows are seen by the next statement, and committed") {
  NumberTable table;
  table.sql.in_write_transaction([&] {
    table.add(1, 70);
    CHECK(table.right_rows() == 70);
    table.add(71, 105);
  });
  CHECK(table.right_rows() == 105);
}

TEST_CASE("held rows go with the work that is undone") {
  NumberTable table;
  CHECK_THROWS_AS(table.sql.in_write_transaction([&] {
    table.add(1, 40);
    fail(ErrorCode::invalid, "undone");
  }),
                  Error);
  table.sql.in_write_transaction([&] {
    table.add(1, 2);
    table.sql.send("SAVEPOINT part", {});
    table.add(3, 40);
    table.sql.send("ROLLBACK TO part", {});
  });
  CHECK(table.right_rows() == 2);
}

TEST_CASE("held rows go in their order, as many to a statement as fit") {
  std::vector<std::size_t> sizes;
  std::int64_t last = 0;
  const auto run = [&](std::string_view /*sql*/, SqlParameters rows) {
    sizes.push_back(rows.size());
    for (const SqlValue& value : rows) CHECK(value.integer == ++last);
  };
  HeldRows held(SqlEngine::postgresql, run, [](SqlParameters rows) { return rows.size() < 20; });
  constexpr std::string_view kInsert = "INSERT INTO numbers (number) VALUES (?1)";
  for (int number = 1; number <= 37; ++number) held.add(kInsert, {number});
  held.write();
  CHECK(sizes == std::vector<std::size_t>{12, 12, 4, 4, 4, 1});
}

TEST_CASE("a held row that is refused fails its transaction") {
  NumberTable table;
  for (const std::int64_t rows : {3, 31}) {
    CHECK_THROWS_AS(table.sql.in_write_transaction([&] {
      table.add(1, rows);
      table.add(1, 1);
    }),
                    Error);
    CHECK(table.right_rows() == 0);
  }
}

}  // namespace shorty::test
