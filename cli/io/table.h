#pragma once

#include <string>
#include <vector>

#include "cli/io/output.h"

namespace shorty::cli {

/// Prints rows: aligned under a header on a terminal, and tab-separated without one in a pipe.
/// Control characters are escaped either way.
class Table {
 public:
  using Row = std::vector<std::string>;

  struct Column {
    std::string title;
    /// It may be cut short to fit the terminal.
    bool shrinks = false;
  };

  Table(Output& output, std::vector<Column> columns)
      : output_(output), columns_(std::move(columns)) {}

  /// The first call that has rows fixes the widths, so a long list can come a page at a time.
  void print(std::vector<Row> rows);

 private:
  void fit_widths(const std::vector<Row>& rows);
  [[nodiscard]] std::string aligned(const Row& row) const;

  Output& output_;
  const std::vector<Column> columns_;
  std::vector<std::size_t> widths_;
};

/// `text` followed by spaces, or cut with an ellipsis, to fill exactly `width` columns.
std::string fitted(std::string_view text, std::size_t width);

}  // namespace shorty::cli
