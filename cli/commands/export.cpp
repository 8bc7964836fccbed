#include "shorty/transfer/export/export.h"

#include "cli/commands/commands.h"
#include "cli/context.h"
#include "cli/io/held_output.h"
#include "shorty/base/text/escape.h"
#include "shorty/http/client/remote_transfer.h"
#include "shorty/service/service.h"

namespace shorty::cli {
namespace {

int run_export(Context& context) {
  const ExportFormat format =
      read_export_format(context.arguments().text("format").value_or("jsonl"));
  Output& output = context.output();
  HeldOutput held(output);
  std::string rows;
  const auto write = [&](std::string_view text) {
    if (format != ExportFormat::csv || !output.is_terminal()) return held.write(text);
    // CSV has no escapes, so a title's control characters would reach the terminal.
    rows += text;
    for (std::size_t end = rows.find("\r\n"); end != std::string::npos; end = rows.find("\r\n")) {
      held.write(escape_controls(rows.substr(0, end)) + '\n');
      rows.erase(0, end + 2);
    }
  };
  if (context.is_remote()) {
    export_remotely(context.client(), format, write);
  } else {
    export_links(context.service().store(), context.service().rules(), format, std::nullopt, write);
  }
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
