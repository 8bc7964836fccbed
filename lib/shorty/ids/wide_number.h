#pragma once

#include <cstdint>
#include <string>

#include "shorty/ids/uint128.h"

namespace shorty {

/// An unsigned number of 192 bits, which holds any ID: a KSUID has 160.
struct WideNumber {
  Uint128 low = 0;
  std::uint64_t high = 0;

  bool operator==(const WideNumber&) const = default;

  void multiply_add(std::uint64_t factor, std::uint64_t addend);
  /// Returns the remainder.
  std::uint64_t divide(std::uint64_t divisor);
  /// Removes and returns the lowest 1 to 128 bits.
  Uint128 take_low_bits(int count);

  [[nodiscard]] std::string to_decimal() const;
};

}  // namespace shorty
