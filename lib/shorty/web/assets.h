#pragma once

#include <optional>
#include <string_view>

namespace shorty {

/// The content of a file of `assets/`, which the build embeds in the binary.
std::optional<std::string_view> find_asset(std::string_view name);

}  // namespace shorty
