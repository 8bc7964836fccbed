#pragma once

#include "cli/context.h"
#include "shorty/ids/decoding/decoder.h"

namespace shorty::cli {

/// Prints the IDs in each file that the operands name, or in standard input, as the lines arrive.
/// With `annotate` it copies the text too. It goes on past a file that it cannot read, and returns
/// the exit code.
int scan_logs(Context& context, const IdDecoder& decoder, bool annotate);

}  // namespace shorty::cli
