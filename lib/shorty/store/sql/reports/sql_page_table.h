#pragma once

#include "shorty/stats/page_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlPageTable final : public PageTable {
 public:
  explicit SqlPageTable(SqlConnection& sql) : sql_(sql) {}

  NumberedPage<std::int64_t> link_ids(const LinkChoice& owner_and_domain,
                                      const std::optional<std::vector<std::int64_t>>& among,
                                      const LinkSieve& sieve, PageSpan span) override;
  VisitTotals totals(std::optional<std::int64_t> user_id) override;
  std::vector<KeyedCount> visits(const LinkChoice& links, DayRange range, Bots bots,
                                 std::int64_t limit) override;
  std::vector<KeyedCount> misses(std::optional<std::int64_t> domain_id, DayRange range, Bots bots,
                                 std::int64_t limit) override;
  std::vector<VisitSum> days_of_misses(std::optional<std::int64_t> domain_id,
                                       DayRange range) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
