#pragma once

#include <string>
#include <string_view>

#include "shorty/ids/uint128.h"

namespace shorty {

/// The length of a ULID, and of a TypeID after its prefix.
inline constexpr std::size_t kUlidLength = 26;
inline constexpr std::size_t kMaxTypePrefixLength = 63;

/// Up to 63 lower-case letters, with underscores between them. It may be empty.
bool is_type_prefix(std::string_view prefix);

/// Throws Error(invalid) unless is_type_prefix holds.
void check_type_prefix(std::string_view prefix);

std::string format_type_id(std::string_view prefix, Uint128 uuid);

}  // namespace shorty
