#pragma once

#include <vector>

#include "cli/parsing/command.h"
#include "shorty/links/link_input.h"

namespace shorty::cli {

/// The options that `create` and `edit` share, followed by `more`.
std::vector<Option> link_options(const std::vector<Option>& more);

/// Reads them, and the password if there is one. Throws Error(invalid).
LinkInput read_link_options(const Arguments& arguments);

}  // namespace shorty::cli
