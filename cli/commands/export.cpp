#include "cli/commands/commands.h"

namespace shorty::cli {

Command export_command() { return {}; }

}  // namespace shorty::cli
