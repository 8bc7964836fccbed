#pragma once

#include <string_view>

struct sqlite3;
struct sqlite3_value;

namespace shorty {

/// Adds the SQL function `contains_folded(folded_part, text...)`, since LIKE knows the letter case
/// of ASCII only. Returns SQLite's status.
int add_text_search(sqlite3* handle);

/// A view of a value's text, without the copy that a terminating NUL would cost.
std::string_view text_of(sqlite3_value* value);

}  // namespace shorty
