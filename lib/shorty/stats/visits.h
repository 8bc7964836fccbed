#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

inline constexpr std::int64_t kMaxKindsPerDay = 200;

/// Stands for the referrers that did not fit a limit.
inline constexpr std::string_view kOtherReferrers = "(other)";

/// A link's visits on one UTC day from one kind of visitor. Bots have no browser or system.
struct VisitCount {
  std::int64_t link_id = 0;
  /// Days since 1970.
  std::int64_t day = 0;
  std::string referrer;
  std::string browser;
  std::string system;
  std::int64_t count = 0;

  [[nodiscard]] bool is_bot() const { return browser.empty(); }
  bool operator==(const VisitCount&) const = default;
};

struct VisitTotals {
  std::int64_t visits = 0;
  std::int64_t bots = 0;
};

/// Visit counts, inside one transaction.
class VisitTable {
 public:
  virtual ~VisitTable() = default;

  virtual VisitTotals totals(std::int64_t link_id) = 0;
  /// False if the link no longer exists.
  virtual bool add_totals(std::int64_t link_id, VisitTotals more) = 0;

  /// By day, then referrer, browser and system.
  virtual std::vector<VisitCount> counts(std::int64_t link_id, std::int64_t first_day) = 0;
  virtual std::int64_t kinds_on_day(std::int64_t link_id, std::int64_t day) = 0;
  /// Adds to the count of the same link, day and kind. False if there is none yet.
  virtual bool add_to_count(const VisitCount& more) = 0;
  virtual void insert_count(const VisitCount& count) = 0;

  /// Does what store_visits does in one step, where a step for each count would be slow. False,
  /// having done nothing, elsewhere.
  virtual bool add_at_once(std::span<const VisitCount> counts) = 0;
};

/// Adds to the counts and the totals. Once a link has many kinds of visitor on one day, further
/// referrers become kOtherReferrers, so that made-up ones cannot fill the database.
void store_visits(VisitTable& table, std::span<const VisitCount> counts);

inline constexpr std::int64_t kDefaultStatsDays = 30;
inline constexpr std::int64_t kMaxStatsDays = 3660;

struct LinkStats {
  struct Day {
    UnixMs start = 0;
    std::int64_t visits = 0;
    std::int64_t bots = 0;
  };
  struct Share {
    std::string name;
    std::int64_t visits = 0;
  };

  std::string key;
  /// For all time. The rest covers the chosen days.
  VisitTotals totals;
  /// Oldest first, quiet days included.
  std::vector<Day> days;
  /// Largest first.
  std::vector<Share> referrers;
  std::vector<Share> browsers;
  std::vector<Share> systems;
};

/// Sums up the last `days` UTC days, today included. Throws Error(invalid) for a bad count of days.
LinkStats summarize_visits(VisitTable& table, std::int64_t link_id, std::int64_t days, UnixMs now);

}  // namespace shorty
