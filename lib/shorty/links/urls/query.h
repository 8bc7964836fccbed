#pragma once

#include <string>
#include <string_view>

namespace shorty {

// Queries here are as they are sent, without the `?`. Parameters that are not named keep their
// bytes.

/// A name or a value, with `+` for a space.
std::string decode_query_part(std::string_view part);

/// Without the parameters that `other` has too.
std::string without_parameters_of(std::string_view query, std::string_view other);

/// Sets the parameter `utm_NAME` of an accepted target, given `NAME=VALUE`. An empty value removes
/// it. Throws Error(invalid).
std::string with_utm(std::string_view target, std::string_view setting);

}  // namespace shorty
