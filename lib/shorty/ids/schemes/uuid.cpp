#include "shorty/ids/schemes/uuid.h"

#include <cstring>

#include "shorty/base/crypto.h"

namespace shorty {
namespace {

/// The three parts have 48, 12 and 62 bits; the version and the variant go between them.
Uint128 make_uuid(unsigned version, Uint128 high, Uint128 middle, Uint128 low) {
  return low_bits(high, 48) << 80U | Uint128{version} << 76U | low_bits(middle, 12) << 64U |
         Uint128{2} << 62U | low_bits(low, 62);
}

}  // namespace

std::string format_uuid(Uint128 uuid) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "00000000-0000-0000-0000-000000000000";
  std::size_t end = text.size() + 1;
  for (const std::size_t group : {12U, 4U, 4U, 4U, 8U}) {
    auto bits = static_cast<std::uint64_t>(uuid);
    for (std::size_t i = 0; i < group; ++i, bits /= 16) text[end - 2 - i] = kDigits[bits % 16];
    end -= group + 1;
    uuid >>= 4 * group;
  }
  return text;
}

std::uint64_t UuidGenerator::random_bits() {
  // A call to the secure generator costs far more than the bytes that it gives.
  if (entropy_.empty()) entropy_ = random_bytes(4096);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &entropy_[entropy_.size() - sizeof bits], sizeof bits);
  entropy_.resize(entropy_.size() - sizeof bits);
  return bits;
}

Uint128 UuidGenerator::version4() {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t high = random_bits();
  return make_uuid(4, high, high >> 48U, random_bits());
}

Uint128 UuidGenerator::version7() {
  // The RFC's method 1: a 42-bit counter, seeded at random in its lower half, then 32 random bits.
  const std::scoped_lock lock(mutex_);
  if (const UnixMs now = clock_.now(); now > time_) {
    time_ = now;
    counter_ = random_bits() >> 23U;
  } else {
    ++counter_;
  }
  return make_uuid(7, static_cast<std::uint64_t>(time_), counter_ >> 30U,
                   low_bits(counter_, 30) << 32U | low_bits(random_bits(), 32));
}

Uint128 UuidGenerator::ulid() {
  const std::scoped_lock lock(mutex_);
  const auto now = static_cast<Uint128>(clock_.now());
  if (now <= last_ulid_ >> 80U) return ++last_ulid_;
  const Uint128 high = low_bits(random_bits(), 16);
  last_ulid_ = now << 80U | high << 64U | random_bits();
  return last_ulid_;
}

}  // namespace shorty
