#pragma once

#include "shorty/store/postgres/postgres.h"

namespace shorty::postgres {

/// PostgresDatabase::copy_from, inside a transaction on each side. `name` is the destination's.
CopySummary copy_tables(SqlConnection& source, SqlConnection& destination, const std::string& name,
                        UnixMs now);

}  // namespace shorty::postgres
