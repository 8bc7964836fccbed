#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shorty/stats/report_table.h"

namespace shorty {

inline constexpr std::int64_t kMaxMissesPerDay = 1000;
inline constexpr std::int64_t kMissDaysKept = 90;

/// The keys that visitors asked for and did not find, inside one transaction. In each VisitSum the
/// text is the key and the number is its domain. Empty text stands for the keys that did not fit.
class MissTable {
 public:
  virtual ~MissTable() = default;

  /// Keeps a day's most wanted keys, and among equals the latest. Forgets the days that are too
  /// old. It needs WriteScope::visits, as does drop_before.
  virtual void add(std::span<const VisitSum> misses, UnixMs now) = 0;

  virtual VisitTotals totals(std::optional<std::int64_t> domain_id, DayRange range) = 0;
  virtual std::vector<VisitSum> most_wanted(std::optional<std::int64_t> domain_id, DayRange range,
                                            std::int64_t limit) = 0;

  virtual std::int64_t rows_before(std::int64_t day) = 0;
  virtual void drop_before(std::int64_t day) = 0;
};

}  // namespace shorty
