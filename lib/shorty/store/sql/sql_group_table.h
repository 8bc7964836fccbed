#pragma once

#include "shorty/accounts/group_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlGroupTable final : public GroupTable {
 public:
  explicit SqlGroupTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<Group> group(std::string_view name) override;
  std::vector<Group> groups() override;
  std::vector<Group> groups_of(std::int64_t user_id) override;
  std::vector<std::string> users_in(std::int64_t group_id) override;
  std::string name_of(std::int64_t id) override;
  Group add(std::string_view name, UnixMs now) override;
  void remove(std::int64_t id) override;
  void join(std::int64_t group_id, std::int64_t user_id, JoinedBy by) override;
  void leave(std::int64_t group_id, std::int64_t user_id) override;
  void leave_providers_groups(std::int64_t user_id) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
