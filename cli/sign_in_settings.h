#pragma once

#include <optional>
#include <string>

#include "cli/settings/settings.h"
#include "shorty/http/auth/oidc_provider.h"

namespace shorty::cli {

/// Empty without an issuer. Throws Error(invalid) for settings that are incomplete.
std::optional<OidcSettings> oidc_settings(const Settings& settings);

/// The value of a setting that names a header which only a trusted proxy may send, or empty text.
/// Throws Error(invalid) if no proxy is trusted.
std::string proxy_header(const Settings& settings, const OptionalSetting<Text>& setting);

}  // namespace shorty::cli
