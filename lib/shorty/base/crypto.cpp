#include "shorty/base/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <cstring>
#include <mutex>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

// Of the equally strong settings that OWASP lists, this one needs 16 MiB rather than 128.
constexpr std::uint64_t kScryptN = 16384;
constexpr std::uint64_t kScryptR = 8;
constexpr std::uint64_t kScryptP = 5;
constexpr std::size_t kDigestBytes = 32;

struct PasswordHash {
  std::uint64_t n = kScryptN;
  std::uint64_t r = kScryptR;
  std::uint64_t p = kScryptP;
  std::string salt;
  std::string digest;
};

void check(int status, std::string_view what) {
  if (status != 1) fail(ErrorCode::unavailable, "OpenSSL could not compute {}", what);
}

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string scrypt(std::string_view password, const PasswordHash& settings) {
  // One at a time, so that a burst of passwords cannot take all memory or every core.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::string digest(kDigestBytes, '\0');
  check(EVP_PBE_scrypt(password.data(), password.size(), bytes_of(settings.salt),
                       settings.salt.size(), settings.n, settings.r, settings.p, 0,
                       bytes_of(digest), digest.size()),
        "scrypt");
  return digest;
}

std::optional<PasswordHash> parse_password_hash(std::string_view text) {
  const auto parts = split(text, '$');
  if (parts.size() != 6 || parts[0] != "scrypt") return std::nullopt;
  const PasswordHash hash{.n = parse_unsigned(parts[1]).value_or(0),
                          .r = parse_unsigned(parts[2]).value_or(0),
                          .p = parse_unsigned(parts[3]).value_or(0),
                          .salt = from_hex(parts[4]).value_or(""),
                          .digest = from_hex(parts[5]).value_or("")};
  const bool usable = hash.n >= 2 && hash.n <= kScryptN && (hash.n & (hash.n - 1)) == 0 &&
                      hash.r >= 1 && hash.r <= kScryptR && hash.p >= 1 && hash.p <= 16 &&
                      !hash.salt.empty() && hash.digest.size() == kDigestBytes;
  return usable ? std::optional(hash) : std::nullopt;
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  check(RAND_bytes(bytes_of(bytes), static_cast<int>(count)), "random bytes");
  return bytes;
}

std::uint64_t random_number() {
  std::uint64_t number = 0;
  std::memcpy(&number, random_bytes(sizeof number).data(), sizeof number);
  return number;
}

std::string sha256(std::string_view data) {
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::string digest(kDigestBytes, '\0');
  check(EVP_Digest(data.data(), data.size(), bytes_of(digest), nullptr, algorithm, nullptr),
        "SHA-256");
  return digest;
}

std::string hash_password(std::string_view password) {
  PasswordHash hash;
  hash.salt = random_bytes(16);
  return fmt::format("scrypt${}${}${}${}${}", hash.n, hash.r, hash.p, to_hex(hash.salt),
                     to_hex(scrypt(password, hash)));
}

bool password_matches(std::string_view password, std::string_view hash) {
  const auto stored = parse_password_hash(hash);
  return stored &&
         CRYPTO_memcmp(scrypt(password, *stored).data(), stored->digest.data(), kDigestBytes) == 0;
}

bool is_password_hash(std::string_view hash) { return parse_password_hash(hash).has_value(); }

Aes128::Aes128(std::string_view key) : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  if (key.size() != 16) fail(ErrorCode::unavailable, "the key secret is not 16 bytes long");
  check(EVP_EncryptInit_ex(context_.get(), EVP_aes_128_ecb(), nullptr, bytes_of(key), nullptr),
        "AES");
}

Aes128::Block Aes128::encrypt(const Block& block) {
  Block encrypted{};
  int size = static_cast<int>(block.size());
  check(EVP_EncryptUpdate(context_.get(), encrypted.data(), &size, block.data(), size), "AES");
  return encrypted;
}

}  // namespace shorty
