#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/http/transport/certificate.h"

struct ssl_st;

namespace shorty {

/// One connection's TLS, as a filter from bytes to bytes; it never touches a socket.
class TlsSession {
 public:
  explicit TlsSession(ssl_ctx_st* context);

  /// Appends what `received` decrypts to. False once the peer has closed or has failed.
  [[nodiscard]] bool decrypt(std::string_view received, std::string& plain);

  /// Replaces `bytes` with all that is to be sent: any handshake, then their encryption.
  void encrypt(std::string& bytes, bool then_close);

 private:
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  bool failed_ = false;
};

/// The server's certificates. A client gets the first that has the name it asks for (SNI), else the
/// first whose wildcard covers that name, else the first of all. Thread-safe.
class TlsIdentity {
 public:
  using Certificates = std::vector<Certificate>;

  /// With no certificate at all, handshakes fail. Throws Error(invalid), naming the file at fault.
  TlsIdentity(const std::vector<CertificateFiles>& files, const Clock& clock);

  /// Reads the files again, for new connections. A pair that is broken, or is out of date while the
  /// old one is not, is logged and leaves the old one in use; the result is then false.
  bool reload();

  /// Reads a pair for set_obtained. It throws Error(invalid) for one that is broken, or is out of
  /// date while `in_use` is not.
  Certificate load(const CertificateFiles& files, const Certificate* in_use = nullptr);

  /// Replaces those that the server got for itself. They come after the given ones.
  void set_obtained(Certificates obtained);

  [[nodiscard]] bool was_given_one_for(const std::string& host) const;

  [[nodiscard]] std::shared_ptr<const Certificates> certificates() const;

  /// This object must outlive the session.
  [[nodiscard]] std::unique_ptr<TlsSession> new_session() const;

 private:
  [[nodiscard]] Certificates given() const;
  /// Call it with the mutex held.
  void combine();
  void choose_certificate(ssl_st* handshake) const;

  const Clock& clock_;
  const std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> without_certificate_;
  mutable std::mutex mutex_;
  Certificates given_;
  Certificates obtained_;
  std::shared_ptr<const Certificates> certificates_;
};

}  // namespace shorty
