#include "shorty/ids/uuid.h"

#include <fmt/core.h>

#include <cstring>

#include "shorty/base/crypto.h"

namespace shorty {
namespace {

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) {
  return value & ((std::uint64_t{1} << count) - 1);
}

/// The three parts have 48, 12 and 62 bits; the version and the variant go between them.
std::string format_uuid(unsigned version, std::uint64_t high, std::uint64_t middle,
                        std::uint64_t low) {
  return fmt::format("{:08x}-{:04x}-{:x}{:03x}-{:04x}-{:012x}", low_bits(high >> 16U, 32),
                     low_bits(high, 16), version, low_bits(middle, 12),
                     0x8000U | low_bits(low >> 48U, 14), low_bits(low, 48));
}

}  // namespace

std::uint64_t UuidGenerator::random_bits() {
  // A call to the secure generator costs far more than the bytes that it gives.
  if (entropy_.empty()) entropy_ = random_bytes(4096);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &entropy_[entropy_.size() - sizeof bits], sizeof bits);
  entropy_.resize(entropy_.size() - sizeof bits);
  return bits;
}

std::string UuidGenerator::version4() {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t high = random_bits();
  return format_uuid(4, high, high >> 48U, random_bits());
}

std::string UuidGenerator::version7() {
  // The RFC's method 1: a 42-bit counter, seeded at random in its lower half, then 32 random bits.
  const std::scoped_lock lock(mutex_);
  if (const UnixMs now = clock_.now(); now > time_) {
    time_ = now;
    counter_ = low_bits(random_bits(), 41);
  } else {
    ++counter_;
  }
  return format_uuid(7, static_cast<std::uint64_t>(time_), counter_ >> 30U,
                     low_bits(counter_, 30) << 32U | low_bits(random_bits(), 32));
}

}  // namespace shorty
