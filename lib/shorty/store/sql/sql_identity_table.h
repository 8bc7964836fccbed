#pragma once

#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlIdentityTable final : public IdentityTable {
 public:
  explicit SqlIdentityTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<JoinedUser> user_of(const Identity& identity) override;
  void put(const Identity& identity, const JoinedUser& user) override;
  std::int64_t move_all(std::int64_t from_user_id, std::int64_t to_user_id) override;
  std::int64_t remove_all(std::int64_t user_id) override;
  bool prolong_token(std::string_view id, UnixMs expires_at) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
