#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct evp_cipher_ctx_st;

namespace shorty {

/// From the system's secure generator. Throws Error(unavailable) if that fails.
std::string random_bytes(std::size_t count);
std::uint64_t random_number();

/// The 32 raw bytes of the digest.
std::string sha256(std::string_view data);

/// A salted scrypt hash that records its own cost. Slow on purpose.
std::string hash_password(std::string_view password);
bool password_matches(std::string_view password, std::string_view hash);

/// True if `hash` has the form of hash_password's result, at a cost that is safe to compute.
bool is_password_hash(std::string_view hash);

/// The AES-128 block function. Not thread-safe.
class Aes128 {
 public:
  using Block = std::array<std::uint8_t, 16>;

  explicit Aes128(std::string_view key);

  [[nodiscard]] Block encrypt(const Block& block);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

}  // namespace shorty
