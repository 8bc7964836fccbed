#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/store/sql/sql.h"

namespace shorty {

struct CheckReport {
  std::int64_t links = 0;
  /// One line each, and only the first few of a kind. Empty if all is well.
  std::vector<std::string> problems;
};

/// Verifies that the tables agree with each other, inside a transaction that sees one moment.
CheckReport check_consistency(SqlConnection& sql);

/// Reports each of the parts of a schema, such as `table links`, that `found` lacks.
CheckReport check_schema_parts(const std::vector<std::string>& expected,
                               const std::vector<std::string>& found);

}  // namespace shorty
