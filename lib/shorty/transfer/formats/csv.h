#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shorty {

struct CsvDialect {
  /// 0 if each line is one cell.
  char separator = ',';
  /// As `mariadb -B` writes: backslash escapes, and quotes that are only text.
  bool is_database_dump = false;
};

/// Cuts the first row of `text` into `cells`, and returns its size without the line end. A cell
/// that only starts with a quotation is taken as it stands. Returns npos for a quote left open.
std::size_t split_csv_row(std::string_view text, CsvDialect dialect,
                          std::vector<std::string>& cells);

/// Puts an apostrophe before text that a spreadsheet would run as a formula, or turn into a
/// number or a date, and adds quotes where they are needed.
std::string csv_cell(std::string_view text);

/// Undoes csv_cell's apostrophe.
std::string_view without_guard(std::string_view cell);

}  // namespace shorty
