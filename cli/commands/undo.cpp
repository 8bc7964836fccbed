#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/inputs.h"
#include "cli/link_options.h"
#include "shorty/service/events/history.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int run_undo(Context& context) {
  const Arguments& arguments = context.arguments();
  Undo request{.to = arguments.integer("to", 1), .deleted = arguments.has("deleted")};
  Operations& operations = context.operations();
  return work_through_inputs(context, Gaps::kept, [&](std::string_view key) {
    request.link = link_named(context, key);
    const Link link = operations.run(request);
    print_saved(context, {link, {}});
    if (link.deleted_at) print_message(fmt::format("{} is deleted again", link.short_url));
  });
}

}  // namespace

Command undo_command() {
  return {.name = "undo",
          .summary = "Revert the last change of links, or bring back deleted ones",
          .operand = "KEY",
          .many_operands = true,
          .options = {domain_option(),
                      {"to", "REVISION", "Go back to this revision; see 'shorty history'"},
                      {"deleted", "", "Bring back a deleted link, and never change a live one"}},
          .examples = {"shorty undo docs", "shorty undo docs --to 1",
                       "shorty list --state deleted | cut -f1 | shorty undo --deleted -"},
          .run = run_undo};
}

}  // namespace shorty::cli
