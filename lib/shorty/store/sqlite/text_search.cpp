#include "shorty/store/sqlite/text_search.h"

#include <sqlite3.h>

#include <algorithm>
#include <span>
#include <string>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

bool contains_folded(std::string_view text, std::string_view folded_part) {
  if (!is_ascii(text)) return contains_long(fold_case(text), folded_part);
  thread_local std::string lower;
  lower.resize(text.size());
  std::transform(text.begin(), text.end(), lower.begin(), [](char c) { return to_lower(c); });
  return contains_long(lower, folded_part);
}

void search(sqlite3_context* context, int count, sqlite3_value** values) {
  const std::span arguments(values, static_cast<std::size_t>(count));
  try {
    const std::string_view part = text_of(arguments.front());
    const bool found =
        std::any_of(arguments.begin() + 1, arguments.end(), [&](sqlite3_value* value) {
          return sqlite3_value_type(value) != SQLITE_NULL && contains_folded(text_of(value), part);
        });
    sqlite3_result_int(context, found ? 1 : 0);
  } catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
  }
}

}  // namespace

std::string_view text_of(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

int add_text_search(sqlite3* handle) {
  return sqlite3_create_function(handle, "contains_folded", -1,
                                 SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY, nullptr,
                                 search, nullptr, nullptr);
}

}  // namespace shorty
