#include "shorty/store/sqlite/text_search.h"

#include <sqlite3.h>

#include <span>

#include "shorty/store/sql/search/gram_set.h"
#include "shorty/store/sql/search/search_index.h"

namespace shorty {
namespace {

using Arguments = std::span<sqlite3_value*>;

/// It is valid until this thread's next call.
const SearchedText& text_in_columns(Arguments columns) {
  thread_local SearchedText text;
  text.clear();
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (sqlite3_value_type(columns[place]) != SQLITE_NULL)
      add_searched_column(text, place, text_of(columns[place]));
  }
  return text;
}

void searched_text(sqlite3_context* context, Arguments columns) {
  const std::string_view lines = text_in_columns(columns).lines();
  sqlite3_result_blob64(context, lines.data(), lines.size(), SQLITE_TRANSIENT);
}

void contains_folded(sqlite3_context* context, Arguments arguments) {
  sqlite3_result_int(context,
                     text_in_columns(arguments.subspan(1)).holds(text_of(arguments[0])) ? 1 : 0);
}

void has_grams(sqlite3_context* context, Arguments sets) {
  sqlite3_result_int(context,
                     GramSet(text_of(sets[0])).includes(GramSet(text_of(sets[1]))) ? 1 : 0);
}

template <void (*Function)(sqlite3_context*, Arguments)>
int add_function(sqlite3* handle, const char* name, std::size_t arguments) {
  const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
    try {
      Function(context, {values, static_cast<std::size_t>(count)});
    } catch (const std::bad_alloc&) {
      sqlite3_result_error_nomem(context);
    } catch (const std::exception& error) {
      sqlite3_result_error(context, error.what(), -1);
    }
  };
  return sqlite3_create_function(handle, name, static_cast<int>(arguments),
                                 SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY, nullptr,
                                 call, nullptr, nullptr);
}

}  // namespace

std::string_view text_of(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

int add_text_search(sqlite3* handle) {
  for (const int status :
       {add_function<searched_text>(handle, "searched_text", kSearchedColumnCount),
        add_function<contains_folded>(handle, "contains_folded", 1 + kSearchedColumnCount),
        add_function<has_grams>(handle, "has_grams", 2)}) {
    if (status != SQLITE_OK) return status;
  }
  return SQLITE_OK;
}

}  // namespace shorty
