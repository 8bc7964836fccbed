#pragma once

#include <string>

#include "shorty/service/links/link_operations.h"
#include "shorty/stats/page_table.h"

namespace shorty {

// These serve Shlink's API, and have no route of their own. A member gets the visits of their own
// links, or of one that they name and may read, and no misses.

/// So many visits that the counts cannot tell apart.
struct LikeVisits : VisitCount {
  std::string visited_url;
};

/// A page, by its offset, of the visits that the counts stand for, the latest day's first. The
/// total and the span count visits, and not items.
struct PageOfVisits {
  /// With a key, only that link. With a domain alone, only that domain's links.
  LinkRef link;
  std::string tag;
  /// The keys that were not found, instead.
  bool misses = false;
  DayRange days;
  Bots bots = Bots::included;
  PageSpan span;
};
NumberedPage<LikeVisits> perform(Session& session, const PageOfVisits& request);

struct VisitOverview {
  VisitTotals visits;
  VisitTotals misses;
};
struct SumAllVisits {};
VisitOverview perform(Session& session, const SumAllVisits& request);

/// These two cannot be undone, and give how many there were. The first refuses a link with a visit
/// limit, which it would reset.
struct EraseVisits {
  LinkRef link;
};
std::int64_t perform(Session& session, const EraseVisits& request);

struct EraseMisses {};
std::int64_t perform(Session& session, const EraseMisses& request);

}  // namespace shorty
