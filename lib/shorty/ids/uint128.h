#pragma once

namespace shorty {

__extension__ using Uint128 = unsigned __int128;

/// `count` is below 128.
constexpr Uint128 low_bits(Uint128 value, int count) { return value & ((Uint128{1} << count) - 1); }

}  // namespace shorty
