#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/base/time/clock.h"

namespace shorty {

struct ExpectedClaims {
  std::string_view issuer;
  std::string_view client_id;
  std::string_view nonce;
  UnixMs now = 0;
};

/// Throws Error(denied) unless an ID token is for this server and this sign-in, and is current.
void check_id_token(const Json& claims, const ExpectedClaims& expected);

/// What a provider says of someone.
struct Person {
  std::string subject;
  /// In lower case. Empty unless the provider has verified it.
  std::string email;
  /// Their verified address, else their name at the provider, else their subject.
  std::string name;
  std::vector<std::string> groups;

  [[nodiscard]] bool is_in(std::string_view group) const;
};

/// `user_info` supplies what the ID token lacks, and may be null.
Person person_in(const Json& id_token, const Json& user_info);

/// One value of the setting `oidc-allow`.
class AllowRule {
 public:
  /// Throws Error(invalid), naming `origin`.
  AllowRule(std::string_view text, std::string_view origin);

  [[nodiscard]] bool admits(const Person& person) const;

 private:
  /// With its `@`. If both are empty, anyone is admitted.
  std::string domain_;
  std::string group_;
};

}  // namespace shorty
