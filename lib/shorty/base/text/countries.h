#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// The two capitals of a country's ISO 3166 code, given in any letter case, in static storage.
/// Empty for anything else.
std::string_view country_code(std::string_view text);

/// The English name for a code.
std::string country_name(std::string_view code);

}  // namespace shorty
