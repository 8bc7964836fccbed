#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/change_text.h"
#include "cli/io/table.h"
#include "cli/link_options.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/operations.h"

namespace shorty::cli {
namespace {

/// A change is often longer than a terminal is wide, so each has a line of its own there.
void print_for_person(Output& output, const HistoryEntry& entry) {
  const std::vector<std::string> cells = entry_cells(entry);
  output.line(
      output.styled(Output::Style::bold, fmt::format("{:>3}  {}", entry.revision, cells[2])) +
      output.styled(Output::Style::dim,
                    fmt::format("  {}  {}", cells[0], escape_controls(cells[1]))));
  for (const Json& change : entry.changes.children) {
    HistoryEntry one{.action = entry.action};
    one.changes.children = {change};
    if (const std::string text = change_text(one); !text.empty()) {
      output.line("     " + escape_controls(text));
    }
  }
}

int run_history(Context& context) {
  Output& output = context.output();
  ShowHistory request{link_named(context, context.arguments().operand())};
  do {
    const History history = context.operations().run(request);
    for (const HistoryEntry& entry : history.entries) {
      if (context.json()) {
        output.line(to_json(entry));
      } else if (output.is_terminal()) {
        print_for_person(output, entry);
      } else {
        const std::vector<std::string> cells = entry_cells(entry);
        Table(output, {})
            .print({{std::to_string(entry.revision), cells[0], cells[1], cells[2],
                     change_text(entry)}});
      }
    }
    request.cursor = history.next_cursor;
  } while (!request.cursor.empty());
  return 0;
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .summary = "Print who changed a link, when and how, newest first",
          .operand = "KEY",
          .options = {domain_option()},
          .examples = {"shorty history docs", "shorty history docs --json | jq .changes"},
          .run = run_history};
}

}  // namespace shorty::cli
