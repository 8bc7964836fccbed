#pragma once

#include <string_view>

#include "shorty/base/error.h"
#include "shorty/links/link.h"

namespace shorty {

Error no_such_link(std::string_view key);
Error link_not_live(const Link& link, LinkState state);

}  // namespace shorty
