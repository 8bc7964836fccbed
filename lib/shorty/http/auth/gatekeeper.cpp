#include "shorty/http/auth/gatekeeper.h"

#include <algorithm>

#include "shorty/base/text/countries.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/auth/cookies.h"
#include "shorty/http/auth/oidc_provider.h"
#include "shorty/http/routing/replies.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

constexpr std::int64_t kFailedSignInsPerMinute = 20;
constexpr std::int64_t kPasswordGuessesPerMinute = 10;

constexpr std::string_view kHowToGetAToken =
    "run 'shorty user add NAME --admin' and 'shorty token create NAME' on the server";

bool shows_a_proxy(const Request::Header& header) {
  const std::string name = to_lower(header.name);
  return name == "forwarded" || name == "x-real-ip" || name.starts_with("x-forwarded-");
}

std::string_view bearer_token(std::string_view authorization) {
  return equal_ignoring_case(take_until(authorization, ' '), "Bearer") ? trim(authorization) : "";
}

/// Tabs share one cookie, so each says whom it shows as signed in.
constexpr std::string_view kExpectedCaller = "Shorty-Caller";

bool is_expected(const Request& request, const Caller& caller) {
  const std::string_view expected = request.header(kExpectedCaller);
  return expected.empty() ||
         percent_decode(expected) == fmt::format("{} {}", role_name(caller.role), caller.user);
}

/// Some proxies add a port, and so brackets.
std::optional<IpAddress> forwarded_address(std::string_view text) {
  if (const auto address = IpAddress::parse(text)) return address;
  const std::string_view host = split_authority(text).host;
  return IpAddress::parse(host.starts_with('[') ? host.substr(1, host.size() - 2) : host);
}

}  // namespace

Gatekeeper::Gatekeeper(Store& store, const Clock& clock, BaseUrl base_url, GateSettings settings)
    : base_url_(std::move(base_url)),
      settings_(std::move(settings)),
      authenticator_(store, clock),
      outside_(store, clock),
      calls_(clock, settings_.calls_per_minute),
      failed_sign_ins_(clock, kFailedSignInsPerMinute),
      password_guesses_(clock, kPasswordGuessesPerMinute) {}

std::optional<Caller> Gatekeeper::local_caller(std::int64_t arrived_us) {
  const bool is_possible = settings_.mode != AuthMode::token && !settings_.store_is_shared &&
                           settings_.provider == nullptr && settings_.user_header.empty() &&
                           settings_.listens_on_loopback && base_url_.is_loopback();
  if (!is_possible) return std::nullopt;
  return authenticator_.local_caller(settings_.mode == AuthMode::local, arrived_us);
}

bool Gatekeeper::is_own_origin(const Request& request) const {
  const std::string origin = to_lower(request.header("Origin"));
  return origin == base_url_.origin() ||
         origin == (request.over_tls ? "https://" : "http://") + to_lower(request.header("Host"));
}

bool Gatekeeper::is_local(const Request& request) const {
  const UrlParts host = split_authority(request.header("Host"));
  return !request.is_http_1_0 && !request.names_host && host.userinfo.empty() &&
         is_loopback_host(host.host) &&
         std::none_of(request.headers.begin(), request.headers.end(), shows_a_proxy) &&
         (!request.has_header("Origin") || is_own_origin(request));
}

void Gatekeeper::refuse_credentials(const Request& request, Response& response) {
  // A right token still passes: 256 bits cannot be guessed, and a neighbour behind the same
  // address must not be able to lock its owner out.
  if (const std::int64_t wait_s = failed_sign_ins_.take(client_key(request))) {
    return send_rate_limited(
        response, fmt::format("{} failed sign-ins a minute", kFailedSignInsPerMinute), wait_s);
  }
  send_problem(
      response,
      {ErrorCode::denied,
       fmt::format("the token is wrong, expired or revoked; for a new one, ask an admin or {}",
                   kHowToGetAToken)},
      401);
}

bool Gatekeeper::is_named_by_proxy(const Request& request) const {
  // Such a proxy may pass on a token of its own, which is none of shorty's business.
  return !settings_.user_header.empty() && is_trusted(request.peer) &&
         !request.header(settings_.user_header).empty() &&
         !bearer_token(request.header("Authorization")).starts_with(kSecretPrefix);
}

Caller Gatekeeper::proxys_user(const Request& request) {
  const std::string& name = settings_.user_header;
  // A proxy that adds its header, instead of replacing the visitor's, leaves two.
  if (std::count_if(request.headers.begin(), request.headers.end(),
                    [&](const Request::Header& header) { return header.is(name); }) > 1) {
    fail(ErrorCode::invalid, "it was sent twice");
  }
  return outside_.by_name(request.header(name));
}

std::int64_t Gatekeeper::count_call(const Caller& caller) {
  return calls_.take(caller.token_id.empty() ? fmt::format("user {}", caller.user_id)
                                             : caller.token_id);
}

std::optional<Caller> Gatekeeper::admit(const Request& request, Response& response,
                                        std::int64_t arrived_us) {
  const bool by_proxy = is_named_by_proxy(request);
  const bool by_token = !by_proxy && request.has_header("Authorization");
  std::optional<Caller> caller;
  if (by_token) {
    caller = authenticator_.by_token(bearer_token(request.header("Authorization")), TokenKind::api);
    if (!caller) {
      refuse_credentials(request, response);
      return std::nullopt;
    }
  } else if (by_proxy) {
    try {
      caller = proxys_user(request);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid) throw;
      const std::string detail =
          fmt::format("the header {} names no user: {}", settings_.user_header, error.what());
      send_problem(response, {ErrorCode::denied, detail}, 401);
      return std::nullopt;
    }
  } else if (const std::string_view cookie = kSessionCookie.in(request); !cookie.empty()) {
    caller = authenticator_.by_session(cookie);
  }
  // A proxy signs in any page's request, and SameSite those of another port or subdomain.
  if (caller && !by_token && request.method != "GET" && request.method != "HEAD" &&
      !is_own_origin(request)) {
    send_problem(response, {ErrorCode::denied, "a page on another origin cannot change anything"});
    return std::nullopt;
  }
  if (!caller) {
    if (is_local(request)) caller = local_caller(arrived_us);
    if (caller) return caller;
    send_problem(
        response,
        {ErrorCode::denied,
         fmt::format("this needs 'Authorization: Bearer TOKEN'; for a token, ask an admin or {}",
                     kHowToGetAToken)},
        401);
  } else if (const std::int64_t wait_s = count_call(*caller)) {
    send_rate_limited(response, fmt::format("{} calls a minute", calls_.per_minute()), wait_s);
    caller.reset();
  } else if (!is_expected(request, *caller)) {
    send_problem(response, {ErrorCode::conflict, "the caller has another name or role by now",
                            std::string(kExpectedCaller)});
    caller.reset();
  }
  return caller;
}

bool Gatekeeper::has_credentials(const Request& request) const {
  return request.has_header("Authorization") || !kSessionCookie.in(request).empty() ||
         is_named_by_proxy(request);
}

std::optional<Caller> Gatekeeper::recognize(const Request& request) {
  const std::string_view token = bearer_token(request.header("Authorization"));
  const std::string_view cookie = kSessionCookie.in(request);
  std::optional<Caller> caller;
  if (token.starts_with(kSecretPrefix)) {
    caller = authenticator_.by_token(token, TokenKind::api);
  } else if (is_named_by_proxy(request)) {
    try {
      caller = proxys_user(request);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid) throw;
    }
  } else if (!cookie.empty()) {
    caller = authenticator_.by_session(cookie);
  }
  return caller && count_call(*caller) == 0 ? caller : std::nullopt;
}

bool Gatekeeper::is_trusted(const IpAddress& address) const {
  return std::any_of(settings_.trusted_proxies.begin(), settings_.trusted_proxies.end(),
                     [&](const IpNetwork& network) { return network.holds(address); });
}

std::string_view Gatekeeper::country_of(const Request& request, const IpAddress& client) const {
  if (!settings_.country_header.empty() && is_trusted(request.peer)) {
    const std::string_view code = country_code(request.header(settings_.country_header));
    if (!code.empty()) return code;
  }
  return settings_.countries != nullptr ? settings_.countries->country_of(client) : "";
}

IpAddress Gatekeeper::client_address(const Request& request) const {
  IpAddress client = request.peer;
  if (!is_trusted(client)) return client;
  // From the right: what stands left of the first untrusted address, its owner may have made up.
  for (auto header = request.headers.rbegin(); header != request.headers.rend(); ++header) {
    if (!equal_ignoring_case(header->name, "X-Forwarded-For")) continue;
    const auto hops = split(header->value, ',');
    for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop) {
      const auto address = forwarded_address(trim(*hop));
      if (!address || !is_trusted(client)) return client;
      client = *address;
    }
  }
  return client;
}

std::string Gatekeeper::client_key(const Request& request) const {
  const IpAddress address = client_address(request);
  return (address.v4() ? address : address.prefix(64)).to_string();
}

std::string Gatekeeper::describe_mode() {
  if (local_caller(INT64_MAX)) {
    return std::string("local mode: requests from this machine need no token") +
           (settings_.mode == AuthMode::local ? "" : ", until the first token is created");
  }
  std::string text = "token mode: redirects are public, and the API needs a token";
  if (settings_.provider != nullptr)
    text += ", or a sign-in at " + settings_.provider->settings().issuer;
  if (!settings_.user_header.empty())
    text += fmt::format(", or the header {} from a trusted proxy", settings_.user_header);
  if (settings_.provider != nullptr || !settings_.user_header.empty()) return text;
  if (settings_.mode == AuthMode::local) {
    text += settings_.store_is_shared ? ", since the store is not SQLite"
                                      : ", since the address or base URL is not loopback";
  }
  try {
    if (!authenticator_.ever_had_token())
      text += fmt::format("; there is none yet, so {}", kHowToGetAToken);
  } catch (const Error&) {
    // A redirect node may start without the primary.
  }
  return text;
}

}  // namespace shorty
