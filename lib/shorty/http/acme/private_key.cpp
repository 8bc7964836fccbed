#include "shorty/http/acme/private_key.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/base64.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

constexpr int kNumberBytes = 32;

void require(bool worked) {
  if (worked) return;
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  fail(ErrorCode::unavailable, "OpenSSL failed: {}", reason != nullptr ? reason : "out of memory");
}

template <typename T, typename Free>
std::unique_ptr<T, Free> own(T* object, Free free_object) {
  require(object != nullptr);
  return {object, free_object};
}

unsigned char* as_bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string padded(const BIGNUM* number) {
  std::string bytes(kNumberBytes, '\0');
  require(BN_bn2binpad(number, as_bytes(bytes), kNumberBytes) == kNumberBytes);
  return bytes;
}

std::string coordinate(const EVP_PKEY* key, const char* name) {
  BIGNUM* number = nullptr;
  EVP_PKEY_get_bn_param(key, name, &number);
  return to_base64url(padded(own(number, BN_free).get()));
}

template <typename Write>
std::string written_by(const Write& write) {
  const auto memory = own(BIO_new(BIO_s_mem()), BIO_free_all);
  require(write(memory.get()) == 1);
  char* bytes = nullptr;
  const auto size = BIO_get_mem_data(memory.get(), &bytes);
  return {bytes, static_cast<std::size_t>(size)};
}

}  // namespace

PrivateKey::PrivateKey(EVP_PKEY* key) : key_(own(key, EVP_PKEY_free)) {}

PrivateKey PrivateKey::generate() {
  return PrivateKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
}

PrivateKey PrivateKey::from_pem(std::string_view pem, std::string_view source) {
  const auto memory = own(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all);
  const auto no_password = [](char*, int, int, void*) { return -1; };
  EVP_PKEY* key = PEM_read_bio_PrivateKey(memory.get(), nullptr, no_password, nullptr);
  std::array<char, 32> curve{};
  if (key != nullptr) EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr);
  if (std::string_view(curve.data()) == SN_X9_62_prime256v1) return PrivateKey(key);
  EVP_PKEY_free(key);
  ERR_clear_error();
  fail(ErrorCode::invalid, "{} holds no P-256 key; delete it to get a new one", quote(source));
}

std::string PrivateKey::pem() const {
  return written_by([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key_.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string PrivateKey::public_jwk() const {
  return JsonWriter()
      .string("crv", "P-256")
      .string("kty", "EC")
      .string("x", coordinate(key_.get(), OSSL_PKEY_PARAM_EC_PUB_X))
      .string("y", coordinate(key_.get(), OSSL_PKEY_PARAM_EC_PUB_Y))
      .finish();
}

std::string PrivateKey::sign(std::string_view message) const {
  const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  auto size = static_cast<std::size_t>(EVP_PKEY_get_size(key_.get()));
  std::string der(size, '\0');
  require(EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) == 1 &&
          EVP_DigestSign(context.get(), as_bytes(der), &size,
                         reinterpret_cast<const unsigned char*>(message.data()),
                         message.size()) == 1);
  const unsigned char* next = as_bytes(der);
  const auto pair = own(d2i_ECDSA_SIG(nullptr, &next, static_cast<long>(size)), ECDSA_SIG_free);
  return padded(ECDSA_SIG_get0_r(pair.get())) + padded(ECDSA_SIG_get0_s(pair.get()));
}

std::string PrivateKey::request_certificate(const std::string& name) const {
  const auto request = own(X509_REQ_new(), X509_REQ_free);
  // The subject stays empty, since a common name can have only 64 characters.
  const auto names = own(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, ("critical,DNS:" + name).c_str()),
      X509_EXTENSION_free);
  const auto extensions = own(sk_X509_EXTENSION_new_null(), [](STACK_OF(X509_EXTENSION) * list) {
    sk_X509_EXTENSION_free(list);
  });
  require(sk_X509_EXTENSION_push(extensions.get(), names.get()) > 0 &&
          X509_REQ_add_extensions(request.get(), extensions.get()) == 1 &&
          X509_REQ_set_pubkey(request.get(), key_.get()) == 1 &&
          X509_REQ_sign(request.get(), key_.get(), EVP_sha256()) > 0);
  return written_by([&](BIO* out) { return i2d_X509_REQ_bio(out, request.get()); });
}

}  // namespace shorty
