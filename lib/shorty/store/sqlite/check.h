#pragma once

#include "shorty/store/sql/consistency.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty {

/// Verifies one moment of a database or a backup: its pages, its schema, and that its tables agree
/// with each other. Changes nothing. Throws Error(unavailable) if there is no shorty database.
CheckReport check_database(SqliteDatabase& database, Clock& clock);

}  // namespace shorty
