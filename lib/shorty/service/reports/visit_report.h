#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/service/links/link_operations.h"

namespace shorty {

/// In the order of Grouping.
inline constexpr std::array<std::string_view, 10> kGroupingNames{
    "link", "tag", "domain", "day", "country", "referrer", "browser", "system", "rule", "miss"};

/// So that a reply stays within the limit of values that a client reads.
inline constexpr std::int64_t kMaxReportRows = 40'000;

struct ReportRow {
  std::string name;
  VisitTotals totals;
};
Members members_of(ReportRow& row);

struct VisitReport {
  /// The starts of the first and the last day.
  UnixMs from = 0;
  UnixMs to = 0;
  /// Of those days.
  VisitTotals totals;
  /// Oldest first, quiet days included. Empty in a report of misses.
  std::vector<LinkStats::Day> days;
  std::string by;
  /// Most visited first, or days in order.
  std::vector<ReportRow> rows;
  /// The limit left some rows out.
  bool has_more = false;
};
Members members_of(VisitReport& report);

/// The visits of the links that the caller may read, and that meet every condition. For a member
/// those are their own, their groups' and the shared ones.
struct ReportVisits {
  using Reply = VisitReport;
  /// With a key, only that link. With a domain alone, only that domain's links.
  LinkRef link;
  std::vector<std::string> tags;
  std::string user;
  Period period;
  /// One of kGroupingNames. Without it, the rows are the top ten links.
  std::string by;
  std::optional<std::int64_t> limit;
};
Members members_of(ReportVisits& request);
VisitReport perform(Session& session, const ReportVisits& request);

}  // namespace shorty
