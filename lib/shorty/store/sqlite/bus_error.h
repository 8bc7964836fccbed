#pragma once

#include <string>

namespace shorty {

/// SQLite maps a log's index into memory, and a server maps the database too. Truncating either, or
/// a failing disk, raises SIGBUS in whatever reads next. Nothing can go on from there, but the
/// process then names the cause, and exits as `unavailable`. Only the first call counts.
void explain_bus_errors(const std::string& index_path);

}  // namespace shorty
