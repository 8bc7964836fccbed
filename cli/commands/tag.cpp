#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/progress_bar.h"
#include "cli/io/table.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/service/links/tag_operations.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

int list_tags(Context& context) {
  Table table(context.output(), {{"TAG"}, {"LINKS"}, {"VISITS"}});
  ListTags request;
  do {
    const TagPage page = context.operations().run(request);
    std::vector<Table::Row> rows;
    for (const TagSummary& tag : page.tags) {
      if (context.json()) context.output().line(to_json(tag));
      rows.push_back({tag.name, std::to_string(tag.links), std::to_string(tag.totals.visits)});
    }
    if (!context.json()) table.print(std::move(rows));
    request.cursor = page.next_cursor;
  } while (!request.cursor.empty());
  return 0;
}

template <typename Request>
int retag(Context& context, const Request& request) {
  ProgressBar progress;
  Retagged total{.has_more = true};
  while (total.has_more) {
    const Retagged step = context.operations().run(request);
    total = {total.links + step.links, step.has_more};
    if (total.has_more) progress.show(fmt::format("{} links", total.links));
  }
  context.output().line(
      context.json()
          ? JsonWriter().string("name", request.name).integer("links", total.links).finish()
          : fmt::format("changed {} {}", total.links, total.links == 1 ? "link" : "links"));
  return 0;
}

int rename_tag(Context& context) {
  const std::vector<std::string>& words = context.arguments().operands;
  if (words.size() != 2) fail(ErrorCode::invalid, "give a tag, and then its new name");
  return retag(context, RenameTag{words.front(), words.back()});
}

int remove_tag(Context& context) {
  return retag(context, RemoveTag{context.arguments().operand()});
}

}  // namespace

Command tag_command() {
  return {
      .name = "tag",
      .summary = "List, rename and remove tags across links",
      .examples = {"shorty tag list", "shorty tag rename spring spring-2030"},
      .subcommands = {{.name = "list",
                       .summary = "List tags, with their links and visits",
                       .examples = {"shorty tag list"},
                       .run = list_tags},
                      {.name = "rename",
                       .summary = "Rename a tag, or merge it into another; give the old name first",
                       .operand = "NAME",
                       .many_operands = true,
                       .examples = {"shorty tag rename spring spring-2030"},
                       .run = rename_tag},
                      {.name = "remove",
                       .summary = "Take a tag off its links, which stay",
                       .operand = "NAME",
                       .examples = {"shorty tag remove draft"},
                       .run = remove_tag}}};
}

}  // namespace shorty::cli
