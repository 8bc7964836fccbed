#pragma once

#include <string>
#include <string_view>

namespace shorty {

inline constexpr std::size_t kMaxKeySegments = 8;

/// The alias to store for what a user typed: the same text, in NFC.
/// Throws Error(invalid), naming the rule that it breaks.
std::string accept_alias(std::string_view typed);

/// True for the names of shorty's own routes, in any letter case. The list never grows.
bool is_reserved_name(std::string_view name);

}  // namespace shorty
