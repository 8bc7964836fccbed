#include "shorty/ids/schemes/ff1.h"

#include <bit>
#include <utility>

namespace shorty {
namespace {

constexpr std::uint8_t kRounds = 10;
constexpr std::size_t kBlockBytes = 16;

std::uint64_t power(unsigned radix, unsigned exponent) {
  std::uint64_t result = 1;
  while (exponent-- > 0) result *= radix;
  return result;
}

void append_big_endian(std::vector<std::uint8_t>& bytes, std::uint64_t value, unsigned width) {
  while (width-- > 0) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * width)));
}

}  // namespace

Ff1::Ff1(std::string_view key, unsigned radix, unsigned length, std::string_view tweak)
    : aes_(key),
      left_modulus_(power(radix, length / 2)),
      right_modulus_(power(radix, length - length / 2)),
      half_bytes_((static_cast<std::size_t>(std::bit_width(right_modulus_ - 1)) + 7) / 8) {
  std::vector<std::uint8_t> message{1, 2, 1};
  append_big_endian(message, radix, 3);
  append_big_endian(message, kRounds, 1);
  append_big_endian(message, length / 2, 1);
  append_big_endian(message, length, 4);
  append_big_endian(message, tweak.size(), 4);
  message.insert(message.end(), tweak.begin(), tweak.end());
  // Zeros stand for the padding, the round number and the half, which end the last block.
  message.resize((message.size() + 1 + half_bytes_ + kBlockBytes - 1) / kBlockBytes * kBlockBytes);
  for (std::size_t i = 0; i < message.size(); ++i) {
    if (i > 0 && i % kBlockBytes == 0) prefix_mac_ = aes_.encrypt(prefix_mac_);
    prefix_mac_.at(i % kBlockBytes) ^= message[i];
  }
}

Uint128 Ff1::round_function(std::uint8_t round, std::uint64_t half) {
  Aes128::Block block = prefix_mac_;
  block.at(kBlockBytes - 1 - half_bytes_) ^= round;
  for (std::size_t i = 0; i < half_bytes_; ++i) {
    block.at(kBlockBytes - 1 - i) ^= static_cast<std::uint8_t>(half >> (8 * i));
  }
  block = aes_.encrypt(block);
  Uint128 result = 0;
  const std::size_t result_bytes = (half_bytes_ + 3) / 4 * 4 + 4;
  for (std::size_t i = 0; i < result_bytes; ++i) result = result << 8U | block.at(i);
  return result;
}

Uint128 Ff1::encrypt(Uint128 number) {
  auto left = static_cast<std::uint64_t>(number / right_modulus_);
  auto right = static_cast<std::uint64_t>(number % right_modulus_);
  for (std::uint8_t round = 0; round < kRounds; ++round) {
    const std::uint64_t modulus = round % 2 == 0 ? left_modulus_ : right_modulus_;
    const auto mixed = static_cast<std::uint64_t>((left + round_function(round, right)) % modulus);
    left = std::exchange(right, mixed);
  }
  return Uint128{left} * right_modulus_ + right;
}

}  // namespace shorty
