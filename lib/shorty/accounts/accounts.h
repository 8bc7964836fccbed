#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shorty/accounts/account_table.h"

namespace shorty {

enum class Role {
  /// May change only their own links and their groups'.
  member,
  /// Anyone on a server in local mode: may do anything with links, but nothing with accounts.
  local,
  /// May do everything, as may whoever can open the database.
  admin,
};

/// Who is asking.
struct Caller {
  std::string user;
  Role role = Role::member;
  /// Empty if no token was needed.
  std::string token_id;
  /// 0 on a database, and in local mode until that user has a link. A member always has one.
  std::int64_t user_id = 0;
  std::vector<std::int64_t> group_ids;

  [[nodiscard]] bool is_in_group(std::int64_t id) const;

  /// These throw Error(denied), saying that the caller cannot `action`.
  void refuse_member(std::string_view action) const;
  void require_admin(std::string_view action) const;
};

std::string_view role_name(Role role);

inline constexpr std::size_t kMaxNameBytes = 255;

/// These give the name to store. They throw Error(invalid).
std::string accept_user_name(std::string_view name);
std::string accept_group_name(std::string_view name);

std::string new_user_warning(std::string_view name);

/// Starts every secret, so that scanners can find one that has leaked.
inline constexpr std::string_view kSecretPrefix = "shorty_";

/// 256 random bits.
std::string new_secret();
std::string hash_secret(std::string_view secret);

/// The caller that a user is, with their role and groups.
Caller caller_of(AccountTable& accounts, const User& user);

/// The caller that a token stands for, unless it has expired.
std::optional<Caller> caller_of(const std::optional<BearerToken>& token, UnixMs now);

}  // namespace shorty
