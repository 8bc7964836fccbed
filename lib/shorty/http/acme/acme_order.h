#pragma once

#include <functional>
#include <string>

#include "shorty/http/acme/acme_account.h"
#include "shorty/http/acme/open_challenge.h"

namespace shorty {

/// Gets one certificate: it orders it, proves the name over HTTP, and waits for the authority.
class AcmeOrder {
 public:
  /// Waits that many milliseconds, or throws to abandon the order.
  using Pause = std::function<void(std::int64_t)>;

  AcmeOrder(AcmeAccount& account, OpenChallenge& challenge, const Clock& clock, Pause pause)
      : account_(account), challenge_(challenge), clock_(clock), pause_(std::move(pause)) {}
  ~AcmeOrder() { challenge_.set({}, {}); }

  /// The chain, in PEM. Throws as AcmeAccount does.
  std::string obtain(const std::string& name, const PrivateKey& key);

 private:
  void prove(const std::string& name, const std::string& authorization_url);
  /// Reads the object at `url` until the authority has done with it. `last` is its last word.
  Json await(const std::string& url, WebReply last);

  AcmeAccount& account_;
  OpenChallenge& challenge_;
  const Clock& clock_;
  const Pause pause_;
};

}  // namespace shorty
