#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shorty {

/// Those of `names` that someone who typed this path may have meant, the likeliest first. A name
/// counts if it is a slip or two from the path or its first segment, or if one holds the other.
std::vector<std::string> nearest_names(std::string_view typed,
                                       const std::vector<std::string>& names);

}  // namespace shorty
