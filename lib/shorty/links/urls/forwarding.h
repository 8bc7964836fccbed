#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/links/link.h"

namespace shorty {

/// Where a visit to `<key><rest>?<query>` goes. What the link forwards is added after the target's
/// own path and query, so its host and fragment stay. Empty if the link takes no such path.
std::optional<std::string> forwarded_target(const Destination& link, std::string_view rest,
                                            std::string_view query);

}  // namespace shorty
