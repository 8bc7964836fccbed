#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/link.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

// A link as a row of the table `links`. The columns come from the description of its fields.

/// What follows SELECT for read_link, from `links l` and whatever `joined` adds before it.
std::string select_links(std::string_view conditions, std::string_view joined = {});
Link read_link(SqlRow& row);

/// The columns that are written, in the order of LinkValues.
std::vector<std::string> written_link_columns(SqlEngine engine);

/// The parameters for those columns.
class LinkValues {
 public:
  /// They last until the next call.
  SqlParameters of(const Link& link, SqlEngine engine);

 private:
  std::vector<std::string> texts_;
  std::vector<SqlValue> values_;
};

/// What links are found by. It has 31 bits, to keep the index small.
std::int64_t target_hash(std::string_view target);

}  // namespace shorty
