#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/change_text.h"
#include "cli/io/inputs.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

PartialEdit read_partial_edit(const Arguments& arguments) {
  PartialEdit edit{arguments.list("add-tag"), arguments.list("remove-tag"),
                   arguments.list("replace-url")};
  // Taken as the new text, a --dry-run would be written into every link.
  if (edit.url_replacement.size() > 2 ||
      (!edit.url_replacement.empty() && edit.url_replacement.back().starts_with("--"))) {
    fail(ErrorCode::invalid, "give --replace-url once, with the old text and the new");
  }
  edit.check();
  return edit;
}

void print_dry_run(Context& context, const SavedLink& link) {
  if (context.json()) return context.output().line(to_json(link));
  const std::string changes = change_text({.action = Action::edit, .changes = link.changes});
  context.output().line(escape_controls(link.short_url) + '\t' +
                        (changes.empty() ? "unchanged" : escape_controls(changes)));
}

int run_edit(Context& context) {
  const Arguments& arguments = context.arguments();
  if (has_many_inputs(arguments) && arguments.has("alias")) {
    fail(ErrorCode::invalid,
         "--alias is for one link, so it cannot be used with several or with '-'");
  }
  if (arguments.operand() == "-" && arguments.has("password-stdin")) {
    fail(ErrorCode::invalid,
         "--password-stdin reads standard input, so it cannot be used with '-'");
  }
  EditLink request{.link = link_named(context, ""),
                   .input = read_link_options(arguments),
                   .partial = read_partial_edit(arguments),
                   .dry_run = arguments.has("dry-run")};
  if (request.input.given().empty() && request.partial.empty()) {
    fail(ErrorCode::invalid, "nothing to change; see 'shorty edit --help'");
  }
  Operations& operations = context.operations();
  return work_through_inputs(context, Gaps::kept, [&](std::string_view key) {
    request.link.key = key;
    request.dry_run ? print_dry_run(context, operations.run(request))
                    : print_saved(context, operations.run(request));
  });
}

}  // namespace

Command edit_command() {
  return {
      .name = "edit",
      .summary = "Change links; after a new alias, the old keys keep working",
      .operand = "KEY",
      .many_operands = true,
      .options = link_options(LinkCommand::edit,
                              {{"add-tag", "TAG", "Add this tag to those that a link has", true},
                               {"remove-tag", "TAG", "Remove this tag, and keep the others", true},
                               {.name = "replace-url",
                                .value = "OLD NEW",
                                .help = "Replace this text in a link's targets",
                                .words = 2},
                               {"dry-run", "", "Print what would change, and change nothing"},
                               domain_option()}),
      .examples =
          {"shorty edit docs --url https://example.com/docs/v2",
           "shorty edit 3fT9xQ2b --alias launch --expires never",
           "shorty edit docs wiki --disable --add-tag old",
           "shorty list --tag spring --fields key | shorty edit - --replace-url /2030/ /2031/"},
      .run = run_edit};
}

}  // namespace shorty::cli
