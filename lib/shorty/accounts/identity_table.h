#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/base/time/clock.h"

namespace shorty {

/// A person as an OpenID Connect provider knows them. Names and addresses can change, and these two
/// cannot.
struct Identity {
  std::string issuer;
  std::string subject;
};

/// The limit of each of its parts.
inline constexpr std::size_t kMaxIdentityBytes = 255;

/// The user that an identity signs in as.
struct JoinedUser {
  std::int64_t user_id = 0;
  /// When the last sign-in that succeeded was started; 0 for none.
  UnixMs last_sign_in = 0;
};

/// Identities and their users, inside one transaction. Writes need WriteScope::accounts.
class IdentityTable {
 public:
  virtual ~IdentityTable() = default;

  virtual std::optional<JoinedUser> user_of(const Identity& identity) = 0;
  /// Adds the identity, or replaces what is known of it.
  virtual void put(const Identity& identity, const JoinedUser& user) = 0;
  /// These two return how many identities the first user had.
  virtual std::int64_t move_all(std::int64_t from_user_id, std::int64_t to_user_id) = 0;
  virtual std::int64_t remove_all(std::int64_t user_id) = 0;

  /// Moves the end of the token that a user's sign-ins stand for. False if there is no such token.
  virtual bool prolong_token(std::string_view id, UnixMs expires_at) = 0;
};

}  // namespace shorty
