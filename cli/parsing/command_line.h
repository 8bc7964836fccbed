#pragma once

#include <string>
#include <vector>

#include "cli/parsing/command.h"

namespace shorty::cli {

struct Invocation {
  /// Null if the help or the version was asked for.
  const Command* command = nullptr;
  Arguments arguments;
  /// That help or version.
  std::string text;
};

/// `words` lacks the program's name. Throws Error(invalid).
Invocation parse_command_line(const std::vector<std::string>& words);

}  // namespace shorty::cli
