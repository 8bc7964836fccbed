#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shorty/base/json/json.h"

namespace shorty {

/// Shlink's redirect rules as lines that read_rule reads, in the order of their priority. `lose` is
/// told why each of those is left out that shorty has no equal of.
std::vector<std::string> rules_from_shlink(std::vector<Json> rules,
                                           const std::function<void(const std::string&)>& lose);

}  // namespace shorty
