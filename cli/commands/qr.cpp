#include "cli/commands/commands.h"

namespace shorty::cli {

Command qr_command() { return {}; }

}  // namespace shorty::cli
