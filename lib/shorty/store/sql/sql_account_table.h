#pragma once

#include "shorty/accounts/account_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

class SqlAccountTable final : public AccountTable {
 public:
  explicit SqlAccountTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<User> user(std::string_view name) override;
  std::vector<User> users() override;
  void put_user(const User& user) override;
  std::optional<std::int64_t> id_of(std::string_view name) override;
  std::string name_of(std::int64_t id) override;
  void enrol(std::string_view name, bool member, UnixMs now) override;
  void remove_user(std::string_view name) override;
  std::vector<std::int64_t> removed_users(std::string_view name_start) override;
  void rename_user(std::int64_t id, std::string_view name) override;
  void pass_on_deleted_links(std::int64_t from_id, std::int64_t to_id) override;
  std::vector<std::int64_t> group_ids_of(std::int64_t user_id) override;
  std::optional<BearerToken> token(std::string_view secret_hash) override;
  std::vector<Token> tokens(std::optional<std::int64_t> user_id) override;
  void insert_token(const Token& token, std::string_view secret_hash) override;
  void remove_token(std::string_view id) override;
  bool ever_had_token() override;
  std::optional<BearerToken> session_token(std::string_view secret_hash, UnixMs now) override;
  void insert_session(std::string_view secret_hash, std::string_view token_id, UnixMs expires_at,
                      int kept) override;
  void remove_session(std::string_view secret_hash) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
