#include "shorty/service/events/prune.h"

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int run_prune(Context& context) {
  const Arguments& arguments = context.arguments();
  if (arguments.text("history") == "") fail(ErrorCode::invalid, "--history is empty");
  const Prune request{arguments.text("history").value_or(""), arguments.has("dry-run")};
  Pruned total;
  do {
    const Pruned step = context.operations().run(request);
    total = {total.deleted_links + step.deleted_links, total.events + step.events, step.has_more};
  } while (total.has_more);
  context.output().line(context.json() ? to_json(total)
                                       : fmt::format("{} {} deleted links and {} events",
                                                     request.dry_run ? "would remove" : "removed",
                                                     total.deleted_links, total.events));
  return 0;
}

}  // namespace

Command prune_command() {
  return {.name = "prune",
          .summary = "Erase links that were deleted over 30 days ago, and old history",
          .options = {{"history", "AGE", "Also drop the events of this age or more, such as 90d"},
                      {"dry-run", "", "Count, and remove nothing"}},
          .examples = {"shorty prune", "shorty prune --history 1y --dry-run"},
          .run = run_prune};
}

}  // namespace shorty::cli
