#pragma once

#include <optional>
#include <string>

#include "cli/settings/settings.h"
#include "shorty/http/acme/certificate_keeper.h"

namespace shorty::cli {

/// Empty without `--acme`. Throws Error(invalid) for settings that could not get a certificate.
std::optional<AcmeSettings> acme_settings(const Settings& settings);

struct ListenAddresses {
  std::string main;
  std::optional<std::string> plain;
};

/// `--acme` changes the defaults of both. Throws Error(invalid) for a plain port that would have no
/// HTTPS to redirect to.
ListenAddresses listen_addresses(const Settings& settings);

}  // namespace shorty::cli
