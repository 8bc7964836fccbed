#pragma once

#include <cstdint>
#include <string>

#include "shorty/service/links/link_operations.h"

namespace shorty {

struct Pruned {
  std::int64_t deleted_links = 0;
  std::int64_t ended_links = 0;
  /// Rows of visit counts and of misses.
  std::int64_t counts = 0;
  std::int64_t events = 0;
  /// It stopped after a while, and should be run again with the cursor.
  bool has_more = false;
  std::string next_cursor;
};
Members members_of(Pruned& pruned);

/// Erases the links that were deleted too long ago to be brought back, and whatever else is given
/// an age, such as `90d`. It works in short transactions.
struct Prune {
  using Reply = Pruned;
  /// Deletes the links that expired or were used up so long ago, as `delete` does.
  std::string ended;
  std::string stats;
  std::string history;
  bool dry_run = false;
  std::string cursor;
};
Members members_of(Prune& request);
Pruned perform(Session& session, const Prune& request);

}  // namespace shorty
