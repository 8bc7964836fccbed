#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shorty {

/// Why an accepted target is probably not what its user meant, or empty if it looks right.
std::optional<std::string> paste_mistake(std::string_view target);

/// The URL that was meant by text such as `htps://example.com` or `https//example.com`.
std::optional<std::string> mistyped_web_url(std::string_view typed);

}  // namespace shorty
