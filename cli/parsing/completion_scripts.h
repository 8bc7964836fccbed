#pragma once

#include <string>

#include "cli/parsing/command.h"

namespace shorty::cli {

/// Scripts that complete `program`'s commands and options. Its own options are offered after any
/// command too. A value called `FILE` completes to files, and one such as `csv|jsonl` to those.
std::string bash_completion(const Command& program);
std::string zsh_completion(const Command& program);
std::string fish_completion(const Command& program);

}  // namespace shorty::cli
