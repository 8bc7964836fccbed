#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "shorty/http/auth/oidc_claims.h"
#include "shorty/http/auth/sign_in_attempt.h"
#include "shorty/http/client/web_client.h"

namespace shorty {

struct OidcSettings {
  std::string issuer;
  std::string client_id;
  std::vector<AllowRule> allowed;
  /// These three may be empty.
  std::string client_secret;
  std::string admin_group;
  std::string ca_file;
};

/// An OpenID Connect provider, as its client sees it: the code flow with PKCE. It is first called
/// for a sign-in, so nothing else depends on it. Its methods wait for the network, and throw
/// Error(unavailable) if the provider is down or is set up wrongly. Thread-safe.
class OidcProvider {
 public:
  /// Throws Error(invalid).
  OidcProvider(OidcSettings settings, const Clock& clock);

  [[nodiscard]] const OidcSettings& settings() const { return settings_; }

  /// Where to send the browser.
  std::string authorization_url(const SignInAttempt& attempt, std::string_view callback_url);

  /// Who the code that the browser brought back stands for. Throws Error(denied) if it proves
  /// nothing.
  Person redeem(std::string_view code, const SignInAttempt& attempt, std::string_view callback_url);

 private:
  std::shared_ptr<const Json> metadata();
  [[nodiscard]] Json fetch(const WebRequest& request, std::string_view what) const;
  [[nodiscard]] Json exchange(const Json& metadata, std::string form) const;
  [[nodiscard]] Json user_info(const Json& metadata, const Json& tokens, const Json& claims) const;

  const OidcSettings settings_;
  const Clock& clock_;
  const WebClient web_;
  std::mutex mutex_;
  std::shared_ptr<const Json> metadata_;
  std::int64_t metadata_until_ms_ = 0;
};

}  // namespace shorty
