#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/error.h"
#include "shorty/base/time/clock.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

// What every engine's schema has in common. SQLite's is the model, which explains the tables.

/// The version that this build writes.
int current_schema_version();

Error no_database(std::string_view name);
Error newer_database(std::string_view name, std::int64_t version);

/// Runs `work` on a new database in memory, in place of one called `name` that does not exist yet.
void read_as_empty(const std::string& name, Clock& clock, const SqlDatabase::Work& work);

/// The parts of the current schema that both engines have, as `index NAME` and `column TABLE.NAME`.
std::vector<std::string> common_schema_parts(Clock& clock);

/// Whether only SQLite has this table. Those serve as indexes, and PostgreSQL has its own instead.
bool is_only_sqlites(std::string_view table);

/// Told how many of a database's links a migration has done.
using MigrationProgress = std::function<void(std::int64_t done, std::int64_t links)>;

/// Logs each tenth of a large database.
MigrationProgress logged_progress(std::string name);

}  // namespace shorty
