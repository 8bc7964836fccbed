#pragma once

#include <string>
#include <vector>

#include "cli/io/output.h"
#include "cli/parsing/command.h"

namespace shorty::cli {

/// The option `--format csv`.
Option csv_option();

/// Whether it was given. Throws Error(invalid) for another format.
bool wants_csv(const Arguments& arguments);

/// Starts a file that spreadsheets read as UTF-8.
void print_csv_header(Output& output, const std::vector<std::string>& names);

/// Cells of text must have been through csv_cell.
void print_csv_row(Output& output, const std::vector<std::string>& cells);

}  // namespace shorty::cli
