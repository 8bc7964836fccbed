#include "shorty/http/auth/oidc_provider.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/json/member_text.h"
#include "shorty/base/text/base64.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/auth/signed_token.h"

namespace shorty {
namespace {

constexpr std::int64_t kMetadataLifeMs = 10 * kMinuteMs;

std::string form_of(std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : fields)
    parts.push_back(fmt::format("{}={}", name, encode_component(value)));
  return join(parts, "&");
}

bool lists(const Json& metadata, std::string_view member, std::string_view value) {
  const Json* list = metadata.find(member);
  return list != nullptr && std::any_of(list->children.begin(), list->children.end(),
                                        [&](const Json& item) { return item.text == value; });
}

std::string endpoint(const Json& metadata, std::string_view name) {
  std::string url(text_of(metadata, name));
  if (!is_private_channel(url))
    fail(ErrorCode::unavailable, "the provider's {} is not an HTTPS URL: {}", name, quote(url));
  return url;
}

}  // namespace

OidcProvider::OidcProvider(OidcSettings settings, const Clock& clock)
    : settings_(std::move(settings)), clock_(clock), web_(settings_.ca_file, "--oidc-ca-file") {
  require_signature_library();
}

Json OidcProvider::fetch(const WebRequest& request, std::string_view what) const {
  const WebReply reply = web_.send(request);
  Json json = reply.json();
  if (reply.status == 200 && json.kind == Json::Kind::object) return json;
  fail(ErrorCode::unavailable, "the provider's {} at {} answered with status {}, and not as JSON",
       what, request.url, reply.status);
}

std::shared_ptr<const Json> OidcProvider::metadata() {
  {
    const std::scoped_lock lock(mutex_);
    if (metadata_ && clock_.steady_ms() < metadata_until_ms_) return metadata_;
  }
  std::string url = settings_.issuer;
  if (!url.ends_with('/')) url += '/';
  auto fresh = std::make_shared<const Json>(
      fetch({"GET", url + ".well-known/openid-configuration"}, "discovery document"));
  if (text_of(*fresh, "issuer") != settings_.issuer) {
    fail(ErrorCode::unavailable,
         "the provider calls itself {}, and --oidc-issuer must be just that",
         quote(text_of(*fresh, "issuer")));
  }
  const std::scoped_lock lock(mutex_);
  metadata_until_ms_ = clock_.steady_ms() + kMetadataLifeMs;
  return metadata_ = std::move(fresh);
}

std::string OidcProvider::authorization_url(const SignInAttempt& attempt,
                                            std::string_view callback_url) {
  const auto about = metadata();
  const std::string url = endpoint(*about, "authorization_endpoint");
  // Some providers need this scope for the claim, and others refuse any that they do not know.
  const bool has_groups = lists(*about, "scopes_supported", "groups");
  return url + (contains(url, '?') ? '&' : '?') +
         form_of({{"response_type", "code"},
                  {"client_id", settings_.client_id},
                  {"redirect_uri", callback_url},
                  {"scope", has_groups ? "openid email profile groups" : "openid email profile"},
                  {"state", attempt.state()},
                  {"nonce", attempt.nonce()},
                  {"code_challenge", to_base64url(sha256(attempt.code_verifier()))},
                  {"code_challenge_method", "S256"}});
}

Json OidcProvider::exchange(const Json& metadata, std::string form) const {
  WebRequest request{"POST",
                     endpoint(metadata, "token_endpoint"),
                     {{"Content-Type", "application/x-www-form-urlencoded"}},
                     std::move(form)};
  const std::string& id = settings_.client_id;
  const std::string& secret = settings_.client_secret;
  constexpr std::string_view kMethods = "token_endpoint_auth_methods_supported";
  if (secret.empty()) {
    request.body += '&' + form_of({{"client_id", id}});
  } else if (lists(metadata, kMethods, "client_secret_post") &&
             !lists(metadata, kMethods, "client_secret_basic")) {
    request.body += '&' + form_of({{"client_id", id}, {"client_secret", secret}});
  } else {
    request.headers["Authorization"] =
        "Basic " + to_base64(encode_component(id) + ':' + encode_component(secret));
  }
  const WebReply reply = web_.send(request);
  Json tokens = reply.json();
  if (reply.status == 200) return tokens;
  const std::string_view error = text_of(tokens, "error");
  if (error == "invalid_grant")
    fail(ErrorCode::denied, "the provider says that this code is used or too old; start again");
  fail(ErrorCode::unavailable, "the provider's token endpoint answered with status {} and {}{}",
       reply.status, quote(error),
       reply.status < 500 ? "; check --oidc-client-id and --oidc-client-secret" : "");
}

Json OidcProvider::user_info(const Json& metadata, const Json& tokens, const Json& claims) const {
  const bool lacks_nothing =
      claims.find("email_verified") != nullptr && claims.find("groups") != nullptr;
  if (lacks_nothing || text_of(metadata, "userinfo_endpoint").empty()) return {};
  Json info =
      fetch({"GET",
             endpoint(metadata, "userinfo_endpoint"),
             {{"Authorization", fmt::format("Bearer {}", text_of(tokens, "access_token"))}}},
            "user information");
  if (text_of(info, "sub") != text_of(claims, "sub"))
    fail(ErrorCode::denied, "the provider's user information is about another subject");
  return info;
}

Person OidcProvider::redeem(std::string_view code, const SignInAttempt& attempt,
                            std::string_view callback_url) {
  const auto about = metadata();
  const Json tokens = exchange(*about, form_of({{"grant_type", "authorization_code"},
                                                {"code", code},
                                                {"redirect_uri", callback_url},
                                                {"code_verifier", attempt.code_verifier()}}));
  // Read anew each time, so that a new key works at once and a withdrawn one stops at once.
  const Json keys = fetch({"GET", endpoint(*about, "jwks_uri")}, "keys");
  const Json claims = parse_json(verified_payload(std::string(text_of(tokens, "id_token")), keys));
  check_id_token(claims, {settings_.issuer, settings_.client_id, attempt.nonce(), clock_.now()});
  return person_in(claims, user_info(*about, tokens, claims));
}

}  // namespace shorty
