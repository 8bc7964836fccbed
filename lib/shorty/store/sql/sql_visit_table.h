#pragma once

#include "shorty/stats/visits.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlVisitTable final : public VisitTable {
 public:
  explicit SqlVisitTable(SqlConnection& sql) : sql_(sql) {}

  VisitTotals totals(std::int64_t link_id) override;
  bool add_totals(std::int64_t link_id, VisitTotals more) override;
  std::vector<VisitCount> counts(std::int64_t link_id, std::int64_t first_day) override;
  std::int64_t kinds_on_day(std::int64_t link_id, std::int64_t day) override;
  bool add_to_count(const VisitCount& more) override;
  void insert_count(const VisitCount& count) override;
  bool add_at_once(std::span<const VisitCount> counts) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
