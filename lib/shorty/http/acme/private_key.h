#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace shorty {

/// A key on the curve P-256, for an ACME account or a certificate. Copies share it.
class PrivateKey {
 public:
  static PrivateKey generate();
  /// Throws Error(invalid) for text that holds no such key, naming `source`.
  static PrivateKey from_pem(std::string_view pem, std::string_view source);

  [[nodiscard]] std::string pem() const;

  /// The public half as a JSON Web Key, in the one form whose hash is its thumbprint (RFC 7638).
  [[nodiscard]] std::string public_jwk() const;

  /// The 64 bytes of an ES256 signature.
  [[nodiscard]] std::string sign(std::string_view message) const;

  /// A certificate signing request for one DNS name, in DER.
  [[nodiscard]] std::string request_certificate(const std::string& name) const;

 private:
  explicit PrivateKey(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace shorty
