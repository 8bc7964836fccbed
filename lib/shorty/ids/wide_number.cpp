#include "shorty/ids/wide_number.h"

#include <fmt/core.h>

#include <utility>

namespace shorty {

void WideNumber::multiply_add(std::uint64_t factor, std::uint64_t addend) {
  const Uint128 first = low_bits(low, 64) * factor + addend;
  const Uint128 second = (low >> 64U) * factor + (first >> 64U);
  low = second << 64U | low_bits(first, 64);
  high = high * factor + static_cast<std::uint64_t>(second >> 64U);
}

std::uint64_t WideNumber::divide(std::uint64_t divisor) {
  const Uint128 second = Uint128{high % divisor} << 64U | low >> 64U;
  const Uint128 first = second % divisor << 64U | low_bits(low, 64);
  high /= divisor;
  low = second / divisor << 64U | first / divisor;
  return static_cast<std::uint64_t>(first % divisor);
}

Uint128 WideNumber::take_low_bits(int count) {
  if (count == 128) return std::exchange(low, std::exchange(high, 0));
  const Uint128 taken = low_bits(low, count);
  low = low >> count | Uint128{high} << (128 - count);
  high = static_cast<std::uint64_t>(Uint128{high} >> count);
  return taken;
}

std::string WideNumber::to_decimal() const {
  if (high == 0 && low <= UINT64_MAX) return std::to_string(static_cast<std::uint64_t>(low));
  WideNumber upper = *this;
  const std::uint64_t lower = upper.divide(10'000'000'000'000'000'000U);
  return fmt::format("{}{:019}", upper.to_decimal(), lower);
}

}  // namespace shorty
