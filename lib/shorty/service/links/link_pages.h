#pragma once

#include <optional>
#include <string>

#include "shorty/service/links/link_operations.h"
#include "shorty/stats/page_table.h"

namespace shorty {

// These serve Shlink's API, and have no route of their own.

/// A page, by its offset, of the links that meet every condition. A member gets only their own.
struct PageOfLinks {
  /// These three are as in ListLinks, and may be empty.
  std::string search;
  std::string user;
  std::string domain;
  LinkSieve sieve;
  PageSpan span;
};
NumberedPage<Link> perform(Session& session, const PageOfLinks& request);

/// The caller's newest link that has not ended, and that has the target and all else that the input
/// gives. It asks nothing of a visitor that the input does not.
struct FindFittingLink {
  LinkInput input;
};
std::optional<Link> perform(Session& session, const FindFittingLink& request);

}  // namespace shorty
