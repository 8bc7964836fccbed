#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty {

struct CheckReport {
  std::int64_t links = 0;
  /// One line each, and only the first few of a kind. Empty if all is well.
  std::vector<std::string> problems;
};

/// Verifies one moment of a database or a backup: its pages, its schema, and that its tables agree
/// with each other. Changes nothing. Throws Error(unavailable) if there is no shorty database.
CheckReport check_database(SqliteDatabase& database, Clock& clock);

}  // namespace shorty
