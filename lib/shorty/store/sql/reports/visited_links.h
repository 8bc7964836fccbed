#pragma once

#include <string>
#include <vector>

#include "shorty/stats/report_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

/// The chosen links that may have counts in a range of days, as the parts of a query. Each comes as
/// `visit_totals t`. The choice must outlive this.
class VisitedLinks {
 public:
  VisitedLinks(const LinkChoice& choice, DayRange range, SqlEngine engine);
  VisitedLinks(const VisitedLinks&) = delete;
  VisitedLinks& operator=(const VisitedLinks&) = delete;

  /// Adds a parameter, and gives what stands for it in the query.
  std::string bind(SqlValue value);

  std::string from;
  std::string conditions;
  /// ?1 and ?2 are the first and the last day.
  std::vector<SqlValue> parameters;

 private:
  void require_reader(const LinkChoice::Reader& reader, bool has_few_links);

  std::string group_ids_;
};

}  // namespace shorty
