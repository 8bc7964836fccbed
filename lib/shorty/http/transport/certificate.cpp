#include "shorty/http/transport/certificate.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <ctime>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

void check_loaded(int status, std::string_view what, const std::string& path) {
  if (status == 1) return;
  const auto code = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(code);
  fail(ErrorCode::invalid, "cannot use {} as the TLS {}: {}", quote_path(path), what,
       ERR_SYSTEM_ERROR(code) ? system_message(ERR_GET_REASON(code))
       : reason != nullptr    ? reason
                              : "it is not a PEM file");
}

UnixMs time_of(const ASN1_TIME* time, const std::string& path) {
  std::tm parts{};
  check_loaded(ASN1_TIME_to_tm(time, &parts), "certificate", path);
  return timegm(&parts) * kSecondMs;
}

}  // namespace

Certificate::Certificate(CertificateFiles files)
    : files_(std::move(files)), context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free) {
  SSL_CTX* const context = context_.get();
  if (context == nullptr) throw std::bad_alloc();
  ERR_clear_error();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  // Sessions resume from tickets, which the client keeps.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  // Without this, an encrypted key would make a running server prompt for its password.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  check_loaded(SSL_CTX_use_certificate_chain_file(context, files_.chain.c_str()), "certificate",
               files_.chain);
  check_loaded(SSL_CTX_use_PrivateKey_file(context, files_.key.c_str(), SSL_FILETYPE_PEM), "key",
               files_.key);
  check_loaded(SSL_CTX_check_private_key(context), "key", files_.key);
  const X509* leaf = SSL_CTX_get0_certificate(context);
  starts_at_ = time_of(X509_get0_notBefore(leaf), files_.chain);
  expires_at_ = time_of(X509_get0_notAfter(leaf), files_.chain);
}

bool Certificate::is_for(const char* host, Wildcards wildcards) const {
  const unsigned flags = wildcards == Wildcards::allowed ? X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS
                                                         : X509_CHECK_FLAG_NO_WILDCARDS;
  return X509_check_host(SSL_CTX_get0_certificate(context()), host, 0, flags, nullptr) == 1;
}

std::string Certificate::date_fault(UnixMs now) const {
  // One that was issued a moment ago must not be refused because this clock is a little behind.
  constexpr std::int64_t kClockErrorMs = 300 * kSecondMs;
  if (now > expires_at_)
    return fmt::format("the certificate {} expired at {}", quote_path(files_.chain),
                       format_time(expires_at_));
  if (now + kClockErrorMs < starts_at_)
    return fmt::format("the certificate {} is not valid until {}", quote_path(files_.chain),
                       format_time(starts_at_));
  return {};
}

}  // namespace shorty
