#pragma once

#include "shorty/http/acme/open_challenge.h"
#include "shorty/http/transport/request.h"
#include "shorty/service/links/current_rules.h"

namespace shorty {

/// Answers the second port of an HTTPS server. It gives a certificate authority its proof, and
/// sends everyone else to the same path over HTTPS.
class PlainPort final : public RequestHandler {
 public:
  /// `challenge` may be null.
  PlainPort(CurrentRules& rules, const Clock& clock, const OpenChallenge* challenge)
      : rules_(rules), clock_(clock), challenge_(challenge) {}

  bool handle(Exchange& exchange) override;
  void refuse(const Refusal& refusal, Exchange& exchange) override;

 private:
  [[nodiscard]] std::string secure_origin(std::string_view host_header) const;

  CurrentRules& rules_;
  const Clock& clock_;
  const OpenChallenge* const challenge_;
};

}  // namespace shorty
