#include "cli/commands/commands.h"

namespace shorty::cli {

Command check_command() { return {}; }

}  // namespace shorty::cli
