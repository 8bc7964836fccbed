#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// What is left of a pasted ID without the JSON object, URL, quotes or punctuation around it.
/// Throws Error(invalid) for bad JSON or a missing `field`.
std::string unwrap_id(std::string_view text, std::string_view field);

}  // namespace shorty
