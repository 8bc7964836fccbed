#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/stats/visits.h"

namespace shorty {

/// The links that a report covers: those that are not deleted and meet every condition.
struct LinkChoice {
  /// Covers a user's own links, their groups' and the shared ones.
  struct Reader {
    std::int64_t user_id = 0;
    std::vector<std::int64_t> group_ids;
  };

  std::optional<std::int64_t> link_id;
  std::vector<std::string> tags;
  std::optional<std::int64_t> domain_id;
  std::optional<std::int64_t> user_id;
  std::optional<Reader> reader;

  [[nodiscard]] bool is_narrow() const { return link_id || user_id || !tags.empty(); }
  [[nodiscard]] bool is_all() const { return !is_narrow() && !domain_id && !reader; }
};

enum class Grouping { link, tag, domain, day, country, referrer, browser, system, rule, miss };

/// The visits that share one value of a grouping.
struct VisitSum {
  /// The value, where it is text: a link's key too.
  std::string text;
  /// The value, where it is a day, a rule or a domain's ID: a link's domain too.
  std::int64_t number = 0;
  VisitTotals totals;
};

struct TagSummary {
  std::string name;
  std::int64_t links = 0;
  /// For all time.
  VisitTotals totals;
};

/// Sums across links. Use it in a snapshot, so that they agree with each other.
class ReportTable {
 public:
  virtual ~ReportTable() = default;

  /// Only the days that have counts, in any order.
  virtual std::vector<VisitSum> days(const LinkChoice& links, DayRange range) = 0;

  /// Most visited first, and among equal links the oldest. Not for days or misses.
  virtual std::vector<VisitSum> most_visited(const LinkChoice& links, DayRange range,
                                             Grouping grouping, std::int64_t limit) = 0;

  /// The tags of a user's links, or of everyone's, by name.
  virtual std::vector<TagSummary> tags(std::optional<std::int64_t> user_id, std::string_view after,
                                       std::int64_t limit) = 0;
};

}  // namespace shorty
