#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/accounts/rate_limiter.h"
#include "shorty/http/geo/country_database.h"
#include "shorty/http/routing/httplib_adapter.h"
#include "shorty/links/urls/base_url.h"
#include "shorty/service/accounts/authenticator.h"
#include "shorty/service/accounts/outside_sign_ins.h"

namespace shorty {

class OidcProvider;

enum class AuthMode { automatic, token, local };

struct GateSettings {
  AuthMode mode = AuthMode::automatic;
  bool listens_on_loopback = false;
  /// Other machines may use the store, so being on this one proves nothing.
  bool store_is_shared = false;
  std::int64_t calls_per_minute = 6000;
  std::vector<IpNetwork> trusted_proxies;
  /// The header in which those name a visitor's country; empty for none.
  std::string country_header;
  /// The header in which they name the user; empty for none.
  std::string user_header;
  /// These two are null for none.
  const CountryDatabase* countries = nullptr;
  OidcProvider* provider = nullptr;
};

/// Decides who is calling, and how often they may. Thread-safe; it may read the store.
class Gatekeeper {
 public:
  Gatekeeper(Store& store, const Clock& clock, BaseUrl base_url, GateSettings settings);

  /// The caller, by token, trusted proxy, session cookie or local mode. Otherwise it writes the
  /// refusal. Knowing when the request arrived, by the steady clock, can save a look at the store.
  std::optional<Caller> admit(const Request& request, Response& response,
                              std::int64_t arrived_us = INT64_MAX);

  /// The user behind a request to an open route, if it shows one who is within their rate. It
  /// refuses nobody, and reads nothing for a request that shows no user.
  std::optional<Caller> recognize(const Request& request);
  /// False if `recognize` would find nobody. It reads nothing.
  [[nodiscard]] bool has_credentials(const Request& request) const;

  /// Whether a trusted proxy names the user, and no token of shorty's overrules it.
  [[nodiscard]] bool is_named_by_proxy(const Request& request) const;

  /// The peer, or whoever a chain of trusted proxies says that it heard from.
  [[nodiscard]] IpAddress client_address(const Request& request) const;

  /// By a trusted proxy's header, or else by the database. Empty if it is unknown.
  [[nodiscard]] std::string_view country_of(const Request& request, const IpAddress& client) const;

  /// The key of the limits by address. One IPv6 customer has a whole /64.
  [[nodiscard]] std::string client_key(const Request& request) const;

  /// A line for the log that says which mode is on and, if nobody can sign in, what to do.
  std::string describe_mode();

  Authenticator& authenticator() { return authenticator_; }
  OutsideSignIns& outside() { return outside_; }
  /// Null for none.
  [[nodiscard]] OidcProvider* provider() const { return settings_.provider; }
  /// By token ID.
  RateLimiter& calls() { return calls_; }
  /// These two are by client_key.
  RateLimiter& failed_sign_ins() { return failed_sign_ins_; }
  RateLimiter& password_guesses() { return password_guesses_; }

 private:
  std::optional<Caller> local_caller(std::int64_t arrived_us);
  [[nodiscard]] bool is_trusted(const IpAddress& address) const;
  [[nodiscard]] bool is_own_origin(const Request& request) const;
  [[nodiscard]] bool is_local(const Request& request) const;
  /// Throws Error(invalid) if the header holds no single name.
  Caller proxys_user(const Request& request);
  /// The seconds that a caller over their rate must wait, or 0.
  std::int64_t count_call(const Caller& caller);
  void refuse_credentials(const Request& request, Response& response);

  const BaseUrl base_url_;
  const GateSettings settings_;
  Authenticator authenticator_;
  OutsideSignIns outside_;
  RateLimiter calls_;
  RateLimiter failed_sign_ins_;
  RateLimiter password_guesses_;
};

}  // namespace shorty
