#include "shorty/http/transport/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

void check_loaded(int status, std::string_view what, const std::string& path) {
  if (status == 1) return;
  const auto code = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(code);
  fail(ErrorCode::invalid, "cannot use {} as the TLS {}: {}", quote(path), what,
       ERR_SYSTEM_ERROR(code) ? system_message(ERR_GET_REASON(code))
       : reason != nullptr    ? reason
                              : "it is not a PEM file");
}

}  // namespace

TlsSession::TlsSession(ssl_ctx_st* context) : ssl_(SSL_new(context), SSL_free) {
  if (!ssl_) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl_.get());
}

bool TlsSession::decrypt(std::string_view received, std::string& plain) {
  ERR_clear_error();
  BIO_write(SSL_get_rbio(ssl_.get()), received.data(), static_cast<int>(received.size()));
  std::array<char, 4096> buffer{};
  int size = 0;
  while ((size = SSL_read(ssl_.get(), buffer.data(), buffer.size())) > 0) {
    plain.append(buffer.data(), static_cast<std::size_t>(size));
  }
  const int status = SSL_get_error(ssl_.get(), size);
  failed_ = status != SSL_ERROR_WANT_READ && status != SSL_ERROR_ZERO_RETURN;
  return status == SSL_ERROR_WANT_READ;
}

void TlsSession::encrypt(std::string& bytes, bool then_close) {
  // A record at a time, since a memory BIO never gives back what it once held.
  constexpr std::size_t kRecordBytes = 16'384;
  const bool is_open = !failed_ && SSL_is_init_finished(ssl_.get()) == 1;
  BIO* outgoing = SSL_get_wbio(ssl_.get());
  std::string encrypted;
  std::string_view rest = is_open ? bytes : std::string_view();
  do {
    const std::string_view record = rest.substr(0, kRecordBytes);
    rest.remove_prefix(record.size());
    if (!record.empty()) SSL_write(ssl_.get(), record.data(), static_cast<int>(record.size()));
    if (rest.empty() && then_close && is_open) SSL_shutdown(ssl_.get());
    const std::size_t offset = encrypted.size();
    const std::size_t size = BIO_ctrl_pending(outgoing);
    encrypted.resize(offset + size);
    BIO_read(outgoing, encrypted.data() + offset, static_cast<int>(size));
  } while (!rest.empty());
  bytes.swap(encrypted);
}

TlsIdentity::TlsIdentity(std::string certificate_path, std::string key_path)
    : certificate_path_(std::move(certificate_path)), key_path_(std::move(key_path)) {
  reload();
}

void TlsIdentity::reload() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) throw std::bad_alloc();
  ERR_clear_error();
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  // Sessions resume from tickets, which the client keeps.
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  // Without this, an encrypted key would make a running server prompt for its password.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  check_loaded(SSL_CTX_use_certificate_chain_file(context.get(), certificate_path_.c_str()),
               "certificate", certificate_path_);
  check_loaded(SSL_CTX_use_PrivateKey_file(context.get(), key_path_.c_str(), SSL_FILETYPE_PEM),
               "key", key_path_);
  check_loaded(SSL_CTX_check_private_key(context.get()), "key", key_path_);
  const std::scoped_lock lock(mutex_);
  context_.swap(context);
}

std::unique_ptr<TlsSession> TlsIdentity::new_session() {
  const std::scoped_lock lock(mutex_);
  return std::make_unique<TlsSession>(context_.get());
}

}  // namespace shorty
