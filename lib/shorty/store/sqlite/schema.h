#pragma once

#include "shorty/base/time/clock.h"
#include "shorty/store/sql/schema_model.h"
#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// The version of the connection's database; 0 if it is empty. Writes nothing, and throws
/// Error(unavailable) for another program's database or a newer shorty's.
int checked_schema_version(SqliteConnection& connection);

struct MigrationWatcher {
  /// Told an older release's version, once the write lock is held and before anything changes.
  std::function<void(int version)> before_upgrade;
  MigrationProgress progress;
};

/// Brings the database up to the current version, in one transaction.
void migrate(SqliteConnection& connection, UnixMs now, const MigrationWatcher& watcher = {});

}  // namespace shorty
