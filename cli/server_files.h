#pragma once

#include <optional>
#include <string>

#include "cli/settings/settings.h"
#include "shorty/base/log.h"
#include "shorty/http/acme/certificate_keeper.h"
#include "shorty/http/geo/country_database.h"
#include "shorty/http/monitoring/access_log.h"
#include "shorty/http/transport/tls.h"

namespace shorty::cli {

/// What a server holds open besides its database: the logs, the certificates and the countries.
/// Make it before any thread starts.
class ServerFiles {
 public:
  /// Throws Error(invalid) for certificates and keys that do not go together, and for a
  /// country database that cannot be used.
  explicit ServerFiles(const Settings& settings);

  /// Each of these is null if the settings name none.
  TlsIdentity* tls() { return tls_ ? &*tls_ : nullptr; }
  CertificateKeeper* keeper() { return keeper_ ? &*keeper_ : nullptr; }
  AccessLog* open_access_log();
  [[nodiscard]] const CountryDatabase* countries() const {
    return countries_ ? &*countries_ : nullptr;
  }

  /// What cannot be read or opened again is logged and stays as it was; the result is then false.
  bool reload();

  void write_metrics(std::string& text) const;

 private:
  const Settings& settings_;
  BackgroundLog log_;
  std::optional<TlsIdentity> tls_;
  std::optional<CertificateKeeper> keeper_;
  std::optional<AccessLog> access_log_;
  std::optional<CountryDatabase> countries_;
};

}  // namespace shorty::cli
