#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/link_table.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

inline constexpr std::int64_t kMaxPageSize = 1000;

struct LinkPage {
  std::vector<Link> links;
  /// Empty on the last page.
  std::string next_cursor;
};
Members members_of(LinkPage& page);

/// The links that meet every condition that is given. A member gets only their own, unless they
/// ask for `shared` ones or a `group`.
struct ListLinks {
  using Reply = LinkPage;
  std::vector<std::string> searches;
  std::vector<std::string> tags;
  std::string user;
  std::string domain;
  /// One of kStateNames. Without it, all but the deleted.
  std::string state;
  /// Those that are shared, and those of the caller's groups.
  bool shared = false;
  std::string group;
  /// One of kOrderNames, for which each page reads all that match. Without it, by falling ID.
  std::string sort;
  std::int64_t limit = 100;
  std::string cursor;
};
Members members_of(ListLinks& request);
LinkPage perform(Session& session, const ListLinks& request);

/// In the order of LinkState.
inline constexpr std::array<std::string_view, 6> kStateNames{"live",    "scheduled", "expired",
                                                             "used-up", "disabled",  "deleted"};

// The rest serves the YOURLS API, and has no route of its own.

struct Ranking {
  std::vector<Link> links;
  LinkTotals totals;
};
inline Members members_of(Ranking& /*ranking*/) { return {}; }

struct RankLinks {
  using Reply = Ranking;
  LinkRanking ranking = LinkRanking::most_visited;
  std::int64_t skipped = 0;
  std::int64_t limit = 0;
};
inline Members members_of(RankLinks& /*request*/) { return {}; }
Ranking perform(Session& session, const RankLinks& request);

/// The caller's oldest link to a URL that leads everyone there and does not expire, if there is
/// one.
struct FindOpenLink {
  using Reply = LinkPage;
  std::string url;
};
inline Members members_of(FindOpenLink& /*request*/) { return {}; }
LinkPage perform(Session& session, const FindOpenLink& request);

}  // namespace shorty
