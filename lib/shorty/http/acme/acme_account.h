#pragma once

#include <string>

#include "shorty/base/json/json.h"
#include "shorty/base/time/clock.h"
#include "shorty/http/acme/private_key.h"
#include "shorty/http/client/web_client.h"

namespace shorty {

/// One conversation with a certificate authority (RFC 8555): it signs requests with the account's
/// key, and keeps the nonce that each must carry. Throws AcmeRefusal, or Error if no answer came.
class AcmeAccount {
 public:
  /// Registers the key, or finds its account, and sets the contact. `email` may be empty.
  AcmeAccount(const WebClient& web, const Clock& clock, const std::string& directory_url,
              PrivateKey key, const std::string& email);

  /// The URL that the directory gives for `newOrder` and the like.
  [[nodiscard]] std::string endpoint(std::string_view name) const;

  /// An empty payload only reads.
  WebReply post(std::string_view url, std::string_view payload = {});

  /// What the authority expects to find behind a challenge's token.
  [[nodiscard]] std::string answer_for(const std::string& token) const;

 private:
  void sign_up(const std::string& email);
  [[nodiscard]] std::string signed_body(std::string_view url, std::string_view payload) const;
  [[nodiscard]] WebReply accepted(WebReply reply) const;

  const WebClient& web_;
  const Clock& clock_;
  const PrivateKey key_;
  Json directory_;
  std::string account_url_;
  std::string nonce_;
};

}  // namespace shorty
