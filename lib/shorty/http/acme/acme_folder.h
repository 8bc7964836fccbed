#pragma once

#include <string>
#include <string_view>

#include "shorty/http/acme/private_key.h"
#include "shorty/http/transport/certificate.h"

namespace shorty {

/// What is kept from one certificate authority: the account's key, and a file for each name with
/// its key and chain. Files have mode 0600, and are replaced whole or not at all.
class AcmeFolder {
 public:
  /// Each authority gets a folder of its own in `parent`, so that a certificate from a test service
  /// is never taken for a real one. Throws Error(unavailable) if it cannot be made.
  AcmeFolder(const std::string& parent, std::string_view directory_url);

  /// Makes it on first use. Throws Error.
  [[nodiscard]] PrivateKey account_key() const;

  /// The file may not exist yet.
  [[nodiscard]] CertificateFiles files_of(const std::string& name) const;

  /// Throws Error(invalid) unless `pem` is a key and its certificate for `name`, and
  /// Error(unavailable) if it cannot be written. Either leaves the old file.
  void save(const std::string& name, std::string_view pem) const;

 private:
  std::string path_;
};

}  // namespace shorty
