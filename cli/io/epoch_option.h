#pragma once

#include <string_view>

#include "cli/io/output.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty::cli {

/// As parse_epoch, with a line on standard error for an epoch that looks like seconds.
inline UnixMs read_epoch(std::string_view text) {
  const UnixMs epoch = parse_epoch(text);
  if (const auto warning = epoch_warning(epoch)) print_message(*warning);
  return epoch;
}

}  // namespace shorty::cli
