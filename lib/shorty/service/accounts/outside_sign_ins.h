#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"

namespace shorty {

/// What a provider has vouched for, and the server's settings make of it.
struct Arrival {
  Identity identity;
  /// The user's name, if this is their first sign-in.
  std::string name;
  std::vector<std::string> groups;
  /// Empty if roles are not the provider's to give.
  std::optional<bool> admin;
  /// When the browser was sent to the provider.
  UnixMs started_at = 0;
};

/// All of a user's sign-ins through a provider stand for this one token, whose secret nobody has.
std::string sign_in_token_id(std::int64_t user_id);

/// Finds or makes the users whom another party has identified. Thread-safe; fails as the store
/// does.
class OutsideSignIns {
 public:
  /// Shorter than a token's sign-in, since only a new one asks the provider again.
  static constexpr std::int64_t kSessionMs = 7 * kDayMs;

  OutsideSignIns(Store& store, const Clock& clock) : store_(store), clock_(clock) {}

  struct SignedIn {
    std::string user;
    std::string session_secret;
  };
  /// Throws Error(conflict) if a new identity's name is another user's, and Error(denied) for a
  /// sign-in that has been used before.
  SignedIn sign_in(const Arrival& arrival);

  /// Ends the sign-ins of someone who is no longer allowed, and the tokens that they made with
  /// them.
  void shut_out(const Identity& identity);

  /// The user whom a trusted proxy names; a new member if there is none. Throws Error(invalid).
  Caller by_name(std::string_view name);

 private:
  Store& store_;
  const Clock& clock_;
};

}  // namespace shorty
