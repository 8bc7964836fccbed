#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "shorty/base/crypto.h"
#include "shorty/ids/uint128.h"

namespace shorty {

/// FF1 of NIST SP 800-38G with AES-128: a keyed shuffle of all numbers that have `length` digits
/// in `radix`. Half of the digits must fit in 63 bits. Not thread-safe.
class Ff1 {
 public:
  Ff1(std::string_view key, unsigned radix, unsigned length, std::string_view tweak);

  [[nodiscard]] Uint128 encrypt(Uint128 number);

 private:
  Uint128 round_function(std::uint8_t round, std::uint64_t half);

  Aes128 aes_;
  std::uint64_t left_modulus_;
  std::uint64_t right_modulus_;
  std::size_t half_bytes_;
  /// The CBC-MAC over all of P and Q that is the same in each round, before the last encryption.
  Aes128::Block prefix_mac_{};
};

}  // namespace shorty
