#pragma once

#include <optional>
#include <string>
#include <vector>

namespace shorty {

/// Names the columns of a table that has no header, by its first rows as `separator` cuts them.
/// Empty if they are no table of links, or may as well be URLs that hold the separator.
std::optional<std::vector<std::string>> guess_column_names(
    const std::vector<std::vector<std::string>>& rows, char separator);

}  // namespace shorty
