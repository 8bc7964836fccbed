#include "cli/io/csv_output.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty::cli {

Option csv_option() {
  return {.name = "format",
          .value = "csv",
          .help = "Print CSV with a header, for a spreadsheet",
          .choices = {"csv"}};
}

bool wants_csv(const Arguments& arguments) {
  const std::optional<std::string> format = arguments.text("format");
  if (format && format != "csv")
    fail(ErrorCode::invalid, "--format must be csv, not {}", quote(*format));
  return format.has_value();
}

void print_csv_header(Output& output, const std::vector<std::string>& names) {
  // Without the byte order mark, Excel reads UTF-8 as Windows-1252.
  if (!output.is_terminal()) output.write("\xEF\xBB\xBF");
  print_csv_row(output, names);
}

void print_csv_row(Output& output, const std::vector<std::string>& cells) {
  const std::string row = join(cells, ",");
  // CSV has no escapes, so a title's control characters would reach the terminal.
  if (output.is_terminal()) return output.line(escape_controls(row));
  // Readers skip an empty line, where they would keep an empty cell.
  output.write((row.empty() ? R"("")" : row) + "\r\n");
}

}  // namespace shorty::cli
