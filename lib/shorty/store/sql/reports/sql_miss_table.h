#pragma once

#include "shorty/stats/miss_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlMissTable final : public MissTable {
 public:
  explicit SqlMissTable(SqlConnection& sql) : sql_(sql) {}

  void add(std::span<const VisitSum> misses, UnixMs now) override;
  VisitTotals totals(std::optional<std::int64_t> domain_id, DayRange range) override;
  std::vector<VisitSum> most_wanted(std::optional<std::int64_t> domain_id, DayRange range,
                                    std::int64_t limit) override;
  std::int64_t rows_before(std::int64_t day) override;
  void drop_before(std::int64_t day) override;

 private:
  void add_one(const VisitSum& miss, UnixMs now);

  SqlConnection& sql_;
};

}  // namespace shorty
