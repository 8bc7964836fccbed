#pragma once

#include <string_view>
#include <vector>

#include "cli/context.h"
#include "shorty/ids/decoding/custom_layout.h"

// The options that decode-id and gen-id share.

namespace shorty::cli {

/// As parse_epoch, with a line on standard error for an epoch that looks like seconds.
UnixMs read_epoch(std::string_view text);

/// From `--layout`, `--epoch`, `--tick` and the settings.
LayoutChoice read_layout_choice(const Context& context);

/// Those of the built-in layouts, for a shell to complete.
std::vector<std::string> layout_names();

}  // namespace shorty::cli
