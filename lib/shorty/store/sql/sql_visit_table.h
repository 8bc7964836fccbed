#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shorty/stats/visits.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlVisitTable final : public VisitTable {
 public:
  explicit SqlVisitTable(SqlConnection& sql) : sql_(sql) {}

  void add(std::span<const VisitCount> counts) override;
  void put_totals(std::int64_t link_id, VisitTotals totals) override;
  void put_count(const VisitCount& count) override;
  std::vector<VisitCount> counts_after(const VisitCount& last, std::int64_t last_link_id,
                                       std::int64_t limit) override;
  void erase(std::int64_t link_id) override;

 private:
  void add_in_one_statement(std::span<const VisitCount> counts);
  bool add_totals(std::int64_t link_id, VisitTotals more);
  void add_count(const VisitCount& count);
  bool add_to_existing(const VisitCount& more);

  SqlConnection& sql_;
};

}  // namespace shorty
