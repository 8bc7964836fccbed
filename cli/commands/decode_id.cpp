#include "cli/commands/commands.h"

namespace shorty::cli {

Command decode_id_command() { return {}; }

}  // namespace shorty::cli
