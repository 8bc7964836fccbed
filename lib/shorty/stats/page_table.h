#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/stats/report_table.h"

namespace shorty {

/// A stretch of a list.
struct PageSpan {
  std::int64_t skipped = 0;
  std::int64_t limit = 0;
};

template <typename Item>
struct NumberedPage {
  std::vector<Item> items;
  /// On all pages.
  std::int64_t total = 0;
};

/// Holds for a link that has any of the tags, or all of them.
struct TagCondition {
  std::vector<std::string> tags;
  bool needs_all = false;
};

/// Chooses links by what their rows hold, and orders them.
struct LinkSieve {
  /// These two are passed over if they have no tags.
  TagCondition wanted;
  TagCondition unwanted;
  UnixMs created_from = INT64_MIN;
  UnixMs created_until = INT64_MAX;
  /// Leaves out the links that have expired by then.
  UnixMs unexpired_at = INT64_MIN;
  bool without_used_up = false;

  enum class Order { created, key, target, title, all_visits, visits } order = Order::created;
  bool descending = true;
};

/// A count of visits or of misses, with the key and the domain that were asked for.
struct KeyedCount : VisitCount {
  std::string key;
  std::int64_t domain_id = kDefaultDomain;
};

enum class Bots { included, left_out };

/// Lists for clients that number their pages, and so need a total and an offset where shorty's own
/// use a cursor. Use it in a snapshot. Deleted links are left out.
class PageTable {
 public:
  virtual ~PageTable() = default;

  /// Of `owner_and_domain`, only those two count. `among` lists the only IDs that may be given.
  virtual NumberedPage<std::int64_t> link_ids(const LinkChoice& owner_and_domain,
                                              const std::optional<std::vector<std::int64_t>>& among,
                                              const LinkSieve& sieve, PageSpan span) = 0;

  /// For all time, of a user's links or of everyone's.
  virtual VisitTotals totals(std::optional<std::int64_t> user_id) = 0;

  /// These two give the first counts, the latest day's first, always in the same order.
  virtual std::vector<KeyedCount> visits(const LinkChoice& links, DayRange range, Bots bots,
                                         std::int64_t limit) = 0;
  virtual std::vector<KeyedCount> misses(std::optional<std::int64_t> domain_id, DayRange range,
                                         Bots bots, std::int64_t limit) = 0;

  /// As ReportTable::days.
  virtual std::vector<VisitSum> days_of_misses(std::optional<std::int64_t> domain_id,
                                               DayRange range) = 0;
};

}  // namespace shorty
