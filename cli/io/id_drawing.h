#pragma once

#include "cli/io/output.h"
#include "shorty/ids/decoding/decoder.h"

namespace shorty::cli {

/// Prints an ID for a person: its time in UTC and locally, its age, its fields, and its bits.
void draw_id(Output& output, const DecodedId& decoded, UnixMs now);

}  // namespace shorty::cli
