#pragma once

#include <vector>

#include "cli/context.h"
#include "cli/io/table.h"
#include "shorty/links/fields/link_fields.h"

namespace shorty::cli {

/// Prints a list of links as `--fields`, `--format` and `--json` ask.
class LinkPrinter {
 public:
  /// Throws Error(invalid) for a bad option.
  explicit LinkPrinter(Context& context);

  [[nodiscard]] Table::Row row_of(const Link& link) const;

  /// A long list can come a page at a time. The first call prints any header.
  void print(std::vector<Table::Row> rows);

 private:
  enum class Form { table, json, csv };

  Output& output_;
  const Form form_;
  /// Empty for the usual columns of a table, and for all of the JSON.
  const std::vector<const LinkField*> fields_;
  Table table_;
  bool has_started_ = false;
};

}  // namespace shorty::cli
