#pragma once

#include "shorty/stats/report_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

inline VisitSum read_visit_sum(SqlRow& row) {
  return {row.text(), row.integer(), {row.integer(), row.integer()}};
}

/// Its queries join tables only by a link's ID, so that they hold on tables that are sharded by it.
class SqlReportTable final : public ReportTable {
 public:
  explicit SqlReportTable(SqlConnection& sql) : sql_(sql) {}

  std::vector<VisitSum> days(const LinkChoice& links, DayRange range) override;
  std::vector<VisitSum> most_visited(const LinkChoice& links, DayRange range, Grouping grouping,
                                     std::int64_t limit) override;
  std::vector<TagSummary> tags(std::optional<std::int64_t> user_id, std::string_view after,
                               std::int64_t limit) override;

 private:
  std::vector<VisitSum> top_links(const LinkChoice& links, DayRange range, std::int64_t limit);

  SqlConnection& sql_;
};

}  // namespace shorty
