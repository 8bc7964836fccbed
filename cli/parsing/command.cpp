#include "cli/parsing/command.h"

#include "cli/commands/commands.h"
#include "shorty/base/error.h"
#include "shorty/base/text/text.h"

namespace shorty::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      create_command(), rewrite_command(),   resolve_command(),   list_command(),
      show_command(),   edit_command(),      delete_command(),    history_command(),
      undo_command(),   events_command(),    stats_command(),     tag_command(),
      qr_command(),     gen_id_command(),    decode_id_command(), accept_clock_command(),
      serve_command(),  domain_command(),    user_command(),      group_command(),
      token_command(),  login_command(),     logout_command(),    import_command(),
      export_command(), prune_command(),     backup_command(),    check_command(),
      copy_command(),   completion_command()};
  return commands;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::nullopt : std::optional(found->second.back());
}

void Arguments::refuse_empty(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    for (const std::string& value : list(name)) {
      if (value.empty()) fail(ErrorCode::invalid, "--{} is empty", name);
    }
  }
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t min,
                                               std::int64_t max) const {
  const auto value = text(name);
  if (!value) return std::nullopt;
  return parse_integer(fmt::format("--{}", name), *value, min, max);
}

std::optional<bool> Arguments::either(std::string_view on, std::string_view off) const {
  if (has(on) && has(off)) fail(ErrorCode::invalid, "give --{} or --{}, not both", on, off);
  return has(on) || has(off) ? std::optional(has(on)) : std::nullopt;
}

}  // namespace shorty::cli
