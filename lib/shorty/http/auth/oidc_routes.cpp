#include <algorithm>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/http/auth/cookies.h"
#include "shorty/http/auth/gatekeeper.h"
#include "shorty/http/auth/oidc_provider.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

OidcProvider& provider_of(const Call& call) {
  OidcProvider* provider = call.site.gate.provider();
  if (provider == nullptr) fail(ErrorCode::not_found, "this server has no --oidc-issuer");
  return *provider;
}

std::string callback_url(const Call& call) {
  return call.site.base_url.text() + "/-/oidc/callback";
}

void redirect(Response& response, const std::string& url) {
  set_status(response, 302);
  set_header(response, "Location", url);
}

void start(const Call& call, Response& response) {
  OidcProvider& provider = provider_of(call);
  const BaseUrl& base_url = call.site.base_url;
  const SignInAttempt attempt =
      SignInAttempt::start(call.query().get("return").value_or(base_url.path() + "/-/"),
                           call.site.service.clock().now());
  redirect(response, provider.authorization_url(attempt, callback_url(call)));
  kAttemptCookie.set(call.received, base_url, response, attempt.cookie(), SignInAttempt::kLifeMs);
}

/// The attempt that this browser started, if the provider's answer is for that one.
SignInAttempt answered_attempt(const Call& call, const Parameters& answer) {
  const auto attempt =
      SignInAttempt::resume(kAttemptCookie.in(call.received), call.site.service.clock().now());
  if (!attempt || answer.get("state") != attempt->state()) {
    fail(ErrorCode::denied,
         "this sign-in was not started in this browser, or took over 15 minutes; start again at "
         "{}/-/",
         call.site.base_url.text());
  }
  return *attempt;
}

Arrival arrival_of(const Call& call, const Parameters& answer, const SignInAttempt& attempt) {
  OidcProvider& provider = provider_of(call);
  const OidcSettings& settings = provider.settings();
  if (answer.get("iss").value_or(settings.issuer) != settings.issuer)
    fail(ErrorCode::denied, "the answer is from another issuer");
  if (const auto error = answer.get("error")) {
    fail(ErrorCode::denied, "the provider did not sign you in: {}",
         quote(answer.get("error_description").value_or(*error)));
  }
  const Person person =
      provider.redeem(answer.get("code").value_or(""), attempt, callback_url(call));
  Arrival arrival{{settings.issuer, person.subject},
                  person.name,
                  person.groups,
                  std::nullopt,
                  attempt.started_at()};
  if (std::none_of(settings.allowed.begin(), settings.allowed.end(),
                   [&](const AllowRule& rule) { return rule.admits(person); })) {
    call.site.gate.outside().shut_out(arrival.identity);
    fail(ErrorCode::denied, "{} is not among those who may sign in here{}; ask an admin",
         quote(person.name),
         person.email.empty() ? ", and has no address that the provider has verified" : "");
  }
  if (!settings.admin_group.empty()) arrival.admin = person.is_in(settings.admin_group);
  return arrival;
}

void finish(const Call& call, Response& response) {
  provider_of(call);
  const Parameters answer = call.query();
  const SignInAttempt attempt = answered_attempt(call, answer);
  OutsideSignIns::SignedIn signed_in;
  try {
    signed_in = call.site.gate.outside().sign_in(arrival_of(call, answer, attempt));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable)
      log(LogLevel::warn, fmt::format("refused a sign-in: {}", error.what()));
    throw;
  }
  call.logged_user = signed_in.user;
  const BaseUrl& base_url = call.site.base_url;
  redirect(response, base_url.origin() + attempt.return_path());
  kSessionCookie.set(call.received, base_url, response, signed_in.session_secret,
                     OutsideSignIns::kSessionMs);
  kAttemptCookie.set(call.received, base_url, response, {}, 0);
}

}  // namespace

Routes oidc_routes() {
  return {
      {"GET", "/-/oidc/login", Access::open, Lane::provider, start},
      {"GET", "/-/oidc/callback", Access::open, Lane::provider, finish},
  };
}

}  // namespace shorty
