#pragma once

#include "shorty/base/time/clock.h"
#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// The version that this build writes.
int current_schema_version();

/// The version of the connection's database; 0 if it is empty. Writes nothing, and throws
/// Error(unavailable) for another program's database or a newer shorty's.
int checked_schema_version(SqliteConnection& connection);

/// Brings the database up to the current version, in one transaction.
void migrate(SqliteConnection& connection, UnixMs now);

Error newer_database(std::string_view name, std::int64_t version, int known_version);

/// Runs `work` on a new database in memory, in place of one called `name` that does not exist yet.
void read_as_empty(const std::string& name, Clock& clock, const SqlDatabase::Work& work);

}  // namespace shorty
