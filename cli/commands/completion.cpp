#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/parsing/completion_scripts.h"

namespace shorty::cli {
namespace {

template <std::string (*script)(const Command&)>
int print(Context& context) {
  Command program{.name = "shorty",
                  .options = setting_options(SettingScope::global),
                  .subcommands = all_commands()};
  program.options.push_back({"help", "", "Explain the command"});
  program.options.push_back({"version", "", "Print the version"});
  context.output().write(script(program));
  return 0;
}

}  // namespace

Command completion_command() {
  const std::string bash = "source <(shorty completion bash)";
  const std::string zsh = "source <(shorty completion zsh)";
  const std::string fish = "shorty completion fish | source";
  return {.name = "completion",
          .summary = "Print a script that makes Tab complete commands and options",
          .examples = {bash, zsh, fish},
          .subcommands = {{.name = "bash",
                           .summary = "For ~/.bashrc",
                           .examples = {bash},
                           .run = print<bash_completion>},
                          {.name = "zsh",
                           .summary = "For ~/.zshrc, after compinit",
                           .examples = {zsh},
                           .run = print<zsh_completion>},
                          {.name = "fish",
                           .summary = "For ~/.config/fish/config.fish",
                           .examples = {fish},
                           .run = print<fish_completion>}}};
}

}  // namespace shorty::cli
