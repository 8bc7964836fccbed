#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/links/link_json.h"

namespace shorty::cli {
namespace {

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  LinkInput input = read_link_options(arguments);
  input.url = arguments.text("url");
  input.disabled = arguments.either("disable", "enable");
  if (arguments.either("tag", "no-tags") == false) input.tags.emplace();
  if (to_json(input) == "{}")
    fail(ErrorCode::invalid, "nothing to change; see 'shorty edit --help'");
  const LinkView link = context.operations().edit_link(arguments.operand(), input);
  context.output().line(context.json() ? to_json(link) : escape_controls(link.short_url));
  return 0;
}

}  // namespace

Command edit_command() {
  return {.name = "edit",
          .summary = "Change a link; after a new alias, its old keys keep working",
          .operand = "KEY",
          .options = link_options({{"url", "URL", "The new target"},
                                   {"disable", "", "Answer 410 until it is enabled"},
                                   {"enable", "", "Undo --disable"},
                                   {"no-tags", "", "Remove all tags"},
                                   {"no-forward-query", "", "Undo --forward-query"},
                                   {"no-forward-path", "", "Undo --forward-path"},
                                   {"no-password", "", "Remove the password"}}),
          .examples = {"shorty edit docs --url https://example.com/docs/v2",
                       "shorty edit 3fT9xQ2b --alias launch --expires never",
                       "shorty edit docs --disable"},
          .run = run};
}

}  // namespace shorty::cli
