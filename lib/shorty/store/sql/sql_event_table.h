#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shorty/links/event.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlEventTable final : public EventTable {
 public:
  explicit SqlEventTable(SqlConnection& sql) : sql_(sql) {}

  void append(const Event& event) override;
  std::vector<Event> of_link(std::int64_t link_id, std::int64_t first_revision,
                             std::int64_t last_revision) override;
  std::vector<Event> after(std::int64_t position, std::int64_t limit) override;
  std::int64_t settled_position() override;
  Bounds bounds() override;
  Notices notices_after(std::optional<std::int64_t> number) override;
  void erase_before(std::int64_t link_id, std::int64_t revision) override;
  void detach(const Link& link) override;
  void prune_through(std::int64_t position) override;

 private:
  SqlConnection& sql_;
};

/// The number of the latest notice, as an SQL expression.
inline constexpr std::string_view kLastNoticeSql =
    "coalesce((SELECT max(notice) FROM events WHERE notice IS NOT NULL), "
    "(SELECT pruned_notices FROM link_log))";

}  // namespace shorty
