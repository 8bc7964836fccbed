#pragma once

#include <string>

#include "shorty/store/sql/consistency.h"
#include "shorty/store/sql/schema_model.h"

namespace shorty::postgres {

struct SchemaState {
  /// 0 if there is no schema yet.
  int version = 0;
  std::string identity;
  /// This process has just upgraded it, and left out the index of searches, which takes longer than
  /// all the rest.
  bool awaits_search_index = false;

  [[nodiscard]] bool is_current() const;
};

/// Throws Error(unavailable) if the schema is foreign or newer. `name` is for messages.
SchemaState checked_schema(SqlConnection& sql, const std::string& name);

/// Brings the schema up to date. Run it in a general write, whose lock keeps out other nodes that
/// start at the same time.
SchemaState migrate(SqlConnection& sql, const std::string& name);

/// Whether every table and column of the SQLite schema is here too.
CheckReport check_schema(SqlConnection& sql, Clock& clock);

}  // namespace shorty::postgres
