#include "cli/commands/commands.h"

namespace shorty::cli {

Command import_command() { return {}; }

}  // namespace shorty::cli
