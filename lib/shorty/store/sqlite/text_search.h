#pragma once

#include <string_view>

struct sqlite3;
struct sqlite3_value;

namespace shorty {

/// Adds the SQL functions that SearchBlocks needs, and returns SQLite's status. They are
/// `searched_text(COLUMNS)`, `contains_folded(folded_part, COLUMNS)` and `has_grams(set, subset)`.
int add_text_search(sqlite3* handle);

/// A view of a value's text, without the copy that a terminating NUL would cost.
std::string_view text_of(sqlite3_value* value);

}  // namespace shorty
