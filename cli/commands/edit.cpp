#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/link_options.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int run_edit(Context& context) {
  const Arguments& arguments = context.arguments();
  const EditLink request{link_named(context, arguments.operand()), read_link_options(arguments)};
  if (request.input.given().empty()) {
    fail(ErrorCode::invalid, "nothing to change; see 'shorty edit --help'");
  }
  print_saved(context, context.operations().run(request));
  return 0;
}

}  // namespace

Command edit_command() {
  return {.name = "edit",
          .summary = "Change a link; after a new alias, its old keys keep working",
          .operand = "KEY",
          .options = link_options(LinkCommand::edit, {domain_option()}),
          .examples = {"shorty edit docs --url https://example.com/docs/v2",
                       "shorty edit 3fT9xQ2b --alias launch --expires never",
                       "shorty edit docs --disable"},
          .run = run_edit};
}

}  // namespace shorty::cli
