#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shorty {

// A template is a URL with the placeholders `{path}` and `{1}` to `{9}`.

/// Throws Error(invalid) unless an accepted target is a good template.
void check_template(std::string_view url);

/// The URL for a visit with this path after its key, as it was sent and from its slash on. Each
/// value is encoded for where it lands. Empty if it would climb out of the template's path.
std::optional<std::string> fill_template(std::string_view url, std::string_view rest);

}  // namespace shorty
