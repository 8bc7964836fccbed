#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

struct User {
  std::string name;
  bool admin = false;
  UnixMs created_at = 0;
  std::int64_t id = 0;
};

/// What a secret is good for.
enum class TokenKind { api, yourls };

/// All about a token but its secret, which is never stored.
struct Token {
  std::string id;
  std::string user;
  TokenKind kind = TokenKind::api;
  UnixMs created_at = 0;
  std::optional<UnixMs> expires_at;
  /// The token with which a member made this one, and with which it ends. Empty for none.
  std::string parent_id;
};

/// A token with all that a request needs to know of its user, so that one read finds a caller.
struct BearerToken : Token {
  std::int64_t user_id = 0;
  bool user_is_admin = false;
  std::vector<std::int64_t> group_ids{};
};

/// Users, tokens and sign-ins, inside one transaction. Secrets are known by their hashes.
class AccountTable {
 public:
  virtual ~AccountTable() = default;

  virtual std::optional<User> user(std::string_view name) = 0;
  /// By name.
  virtual std::vector<User> users() = 0;
  /// Adds the user, or replaces the one of that name, removed or not.
  virtual void put_user(const User& user) = 0;
  /// These two also know removed users, whose links and events stay.
  virtual std::optional<std::int64_t> id_of(std::string_view name) = 0;
  virtual std::string name_of(std::int64_t id) = 0;
  /// Gives a name an ID, unless it has one. A `member` is a user from then on, even if removed.
  virtual void enrol(std::string_view name, bool member, UnixMs now) = 0;
  /// Revokes the user's tokens, and takes them out of their groups. Their links stay, under the
  /// same name.
  virtual void remove_user(std::string_view name) = 0;
  /// The IDs of the removed users whose names start so.
  virtual std::vector<std::int64_t> removed_users(std::string_view name_start) = 0;
  /// The new name must be free. Links and events follow, since they hold the ID.
  virtual void rename_user(std::int64_t id, std::string_view name) = 0;
  /// Gives another owner what is left of a user's deleted links: the right to bring them back, to
  /// take their keys, and to see their events. It needs WriteScope::links.
  virtual void pass_on_deleted_links(std::int64_t from_id, std::int64_t to_id) = 0;
  virtual std::vector<std::int64_t> group_ids_of(std::int64_t user_id) = 0;

  virtual std::optional<BearerToken> token(std::string_view secret_hash) = 0;
  /// One user's, or everyone's. Oldest first.
  virtual std::vector<Token> tokens(std::optional<std::int64_t> user_id) = 0;
  virtual void insert_token(const Token& token, std::string_view secret_hash) = 0;
  /// Ends its sessions too, and the tokens whose parent it is.
  virtual void remove_token(std::string_view id) = 0;
  /// Stays true after every token is revoked.
  virtual bool ever_had_token() = 0;

  /// The token that a session stands for, unless the session had ended by `now`.
  virtual std::optional<BearerToken> session_token(std::string_view secret_hash, UnixMs now) = 0;
  /// Keeps only the token's newest `kept` sessions.
  virtual void insert_session(std::string_view secret_hash, std::string_view token_id,
                              UnixMs expires_at, int kept) = 0;
  virtual void remove_session(std::string_view secret_hash) = 0;
};

}  // namespace shorty
