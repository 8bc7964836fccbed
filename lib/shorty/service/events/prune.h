#pragma once

#include <cstdint>
#include <string>

#include "shorty/service/links/link_operations.h"

namespace shorty {

struct Pruned {
  std::int64_t deleted_links = 0;
  std::int64_t events = 0;
  /// It stopped after a while, and should be run again.
  bool has_more = false;
};
Members members_of(Pruned& pruned);

/// Erases the links that were deleted too long ago to be brought back, and old events if asked.
/// It works in short transactions.
struct Prune {
  using Reply = Pruned;
  /// An age, such as `90d`. Empty to keep all events.
  std::string history;
  bool dry_run = false;
};
Members members_of(Prune& request);
Pruned perform(Session& session, const Prune& request);

}  // namespace shorty
