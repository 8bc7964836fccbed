#include "shorty/transfer/export/export.h"

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/held_output.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/service.h"

namespace shorty::cli {
namespace {

int run_export(Context& context) {
  const std::string format = context.arguments().text("format").value_or("jsonl");
  if (format != "jsonl" && format != "csv") {
    fail(ErrorCode::invalid, "--format must be jsonl or csv, not {}", quote(format));
  }
  Output& output = context.output();
  HeldOutput held(output);
  export_links(context.service().store(), context.service().rules(),
               format == "csv" ? ExportFormat::csv : ExportFormat::jsonl,
               [&](std::string_view text) {
                 // CSV has no escapes, so a title's control characters would reach the terminal.
                 if (format == "csv" && output.is_terminal()) {
                   held.write(escape_controls(text.substr(0, text.rfind("\r\n"))) + '\n');
                 } else {
                   held.write(text);
                 }
               });
  held.release();
  return 0;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Print every link, in a form that import reads back",
          .options = {{"format", "jsonl|csv", "JSON Lines with everything, or CSV (jsonl)"}},
          .examples = {"shorty export > links.jsonl", "shorty export --format csv > links.csv"},
          .run = run_export};
}

}  // namespace shorty::cli
