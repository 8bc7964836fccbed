#include "cli/commands/commands.h"

namespace shorty::cli {

Command backup_command() { return {}; }

}  // namespace shorty::cli
