#include "shorty/transfer/formats/cell_values.h"
#include "shorty/transfer/import/row_reader.h"
#include "tests/unit/support/check.h"

namespace shorty {
namespace {

/// The creation time of a sheet's first row, or what is wrong with it.
std::string first_time(const std::string& cell, const std::string& later_cell = "") {
  const std::string sheet = "url\tcreated\na.example\t" + cell + "\nb.example\t" + later_cell;
  const MemorySource source(sheet);
  const ReadOptions options{.user = "dana"};
  const LinkRules rules(TargetRules(), Domains(BaseUrl("https://s.test"), {}));
  const ImportRow row = RowReader(source, options, rules, 0).next().value_or(ImportRow());
  return row.error ? "rejected" : format_time(row.link.created_at);
}

TEST_CASE("import reads a time in any common spelling") {
  for (const char* cell :
       {"2024-01-31T21:05:00Z", "2024-01-31 21:05", "2024/1/31 9:05 PM", "31.01.2024 21:05:00",
        "1/31/24, 9:05:00\u202FPM", "31-Jan-2024 21:05", "January 31st, 2024 at 9:05 p.m.",
        "Wed, 31 Jan 2024 21:05:00 GMT", "Wed Jan 31 2024 22:05:00 GMT+0100 (CET)",
        "2024-01-31 21:05:00 +0000 UTC", "2024-02-01T02:35:00+05:30", "2024-01-31T16:05:00-05",
        "1706735100", "1706735100000", "45322.878472222"}) {
    CAPTURE(std::string(cell));
    CHECK(first_time(cell) == "2024-01-31T21:05:00.000Z");
  }
  CHECK(first_time("2024-01-31 10:00 EST") == "2024-01-31T15:00:00.000Z");
  CHECK(first_time("20240131") == "2024-01-31T00:00:00.000Z");
  CHECK(first_time("5/5/2024 12:00 AM") == "2024-05-05T00:00:00.000Z");
}

TEST_CASE("import guesses no time") {
  for (const char* cell : {"2024", "2024-02-30", "13/13/2024", "2024-01-31 25:00", "yesterday",
                           "2024-01-31 10:00 CST", "31 Jan", "1969-12-31", "7d", "1/31/202"}) {
    CAPTURE(std::string(cell));
    CHECK(first_time(cell) == "rejected");
  }
}

TEST_CASE("a later row settles the order of day and month") {
  CHECK(first_time("01/02/2024", "13/02/2024") == "2024-02-01T00:00:00.000Z");
  CHECK(first_time("1-2-2024", "2-13-2024") == "2024-01-02T00:00:00.000Z");
  test::check_fails(ErrorCode::invalid, "--date-order", [] { first_time("1/2/24", "3/4/24"); });
}

TEST_CASE("import reads a count in any common spelling, and nothing else") {
  for (const char* cell : {"1204000", "1,204,000", "1.204.000", "1 204 000", "1\u00A0204\u00A0000",
                           "1'204'000", "12,04,000", "1204000.0", "1.204.000,00", "1.204E+06"}) {
    CAPTURE(std::string(cell));
    CHECK(read_count(cell) == 1'204'000);
  }
  CHECK(read_count("0.000") == 0);
  for (const char* cell : {"1.5", "1,20", "-3", "1.2K", "1.25e1", "e5", "9223372036854775808"}) {
    CAPTURE(std::string(cell));
    CHECK_FALSE(read_count(cell));
  }
}

TEST_CASE("a spool keeps its order on the way through its file") {
  Spool spool;
  int pushed = 0;
  int popped = 0;
  bool in_order = true;
  const auto text = [](int number) { return std::to_string(number) + std::string(999, 'x'); };
  for (const int count : {10, 5000, 3000}) {
    for (int i = 0; i < count; ++i) spool.push(text(pushed++));
    while (spool.size() > 5) in_order = spool.pop() == text(popped++) && in_order;
  }
  CHECK(in_order);
  CHECK(popped == pushed - 5);
}

}  // namespace
}  // namespace shorty
