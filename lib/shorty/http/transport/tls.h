#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

struct ssl_ctx_st;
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

/// The server's certificate and key. Thread-safe.
class TlsIdentity {
 public:
  /// Throws Error(invalid), naming the file at fault.
  TlsIdentity(std::string certificate_path, std::string key_path);

  /// Reads the files again, for new connections. If it throws, the old pair stays in use.
  void reload();

  [[nodiscard]] std::unique_ptr<TlsSession> new_session();

 private:
  const std::string certificate_path_;
  const std::string key_path_;
  std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace shorty
