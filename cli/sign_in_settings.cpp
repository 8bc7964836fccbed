#include "cli/sign_in_settings.h"

#include <algorithm>

#include "cli/settings/server_settings.h"
#include "shorty/accounts/identity_table.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty::cli {

std::optional<OidcSettings> oidc_settings(const Settings& settings) {
  const std::optional<std::string> issuer = settings.get(setting::kOidcIssuer);
  if (!issuer) {
    for (const Declaration* other : std::initializer_list<const Declaration*>{
             &setting::kOidcClientId, &setting::kOidcClientSecret, &setting::kOidcAllow,
             &setting::kOidcAdminGroup, &setting::kOidcCaFile}) {
      if (settings.source(*other) != SettingSource::none)
        fail(ErrorCode::invalid, "{} needs --oidc-issuer", settings.origin(*other));
    }
    return std::nullopt;
  }
  const std::string origin = settings.origin(setting::kOidcIssuer);
  if (!is_private_channel(*issuer) || issuer->size() > kMaxIdentityBytes) {
    fail(ErrorCode::invalid, "{} must be an https URL of up to {} bytes, not {}", origin,
         kMaxIdentityBytes, quote(*issuer));
  }
  OidcSettings result{.issuer = *issuer,
                      .client_id = settings.get(setting::kOidcClientId).value_or(""),
                      .client_secret = settings.get(setting::kOidcClientSecret).value_or(""),
                      .admin_group = settings.get(setting::kOidcAdminGroup).value_or(""),
                      .ca_file = settings.get(setting::kOidcCaFile).value_or("")};
  if (result.client_id.empty()) fail(ErrorCode::invalid, "{} needs --oidc-client-id", origin);
  for (const std::string& rule : settings.get(setting::kOidcAllow))
    result.allowed.emplace_back(rule, settings.origin(setting::kOidcAllow));
  if (result.allowed.empty()) {
    fail(ErrorCode::invalid,
         "{} needs --oidc-allow to say who may sign in: @example.com, group:NAME or anyone",
         origin);
  }
  return result;
}

std::string proxy_header(const Settings& settings, const OptionalSetting<Text>& setting) {
  std::string name = settings.get(setting).value_or("");
  const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
  if (!std::all_of(name.begin(), name.end(), fits)) {
    fail(ErrorCode::invalid, "{} must be a header's name, not {}", settings.origin(setting),
         quote(name));
  }
  if (!name.empty() && settings.get(setting::kTrustedProxy).empty()) {
    fail(ErrorCode::invalid, "{} needs --trusted-proxy, since anyone else could send that header",
         settings.origin(setting));
  }
  return name;
}

}  // namespace shorty::cli
