#include "cli/io/report_file.h"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "shorty/base/text/escape.h"
#include "shorty/transfer/formats/csv.h"

namespace shorty::cli {

ReportFile::ReportFile(std::string path, const std::string& input_path) : path_(std::move(path)) {
  std::error_code missing;
  if (path_ == "-") fail(ErrorCode::invalid, "--report needs the name of a file");
  if (std::filesystem::is_regular_file(path_, missing) &&
      (std::filesystem::equivalent(path_, input_path == "-" ? "/dev/stdin" : input_path, missing) ||
       FileSource(path_).read(0, 15) == "SQLite format 3")) {
    fail(ErrorCode::invalid, "--report would overwrite {}; name another file", quote_path(path_));
  }
  if (!std::ofstream(path_, std::ios::app)) {
    fail(ErrorCode::invalid, "cannot write {}: {}", quote_path(path_), system_message(errno));
  }
}

void ReportFile::add(const RowResult& row) {
  const auto push = [&](std::string_view result, std::string_view short_url) {
    lines_.push(
        fmt::format("{},{},{},{},{}", row.line, result, csv_cell(escape_controls(short_url)),
                    csv_cell(escape_controls(row.target)), csv_cell(escape_controls(row.message))));
  };
  push(row.result, row.short_url);
  const bool was_written = row.result == "imported" || row.result == "updated";
  push(was_written ? "skipped" : row.result, row.result == "imported" ? "" : row.short_url);
}

void ReportFile::write(bool taken_back) {
  std::ofstream file(path_, std::ios::binary);
  // The byte order mark tells a spreadsheet that it is UTF-8.
  file << "\uFEFFline,result,shortURL,longURL,message\r\n";
  while (lines_.size() > 0) {
    const std::string standing = lines_.pop();
    const std::string undone = lines_.pop();
    file << (taken_back ? undone : standing) << "\r\n";
  }
  if (!file.flush()) {
    fail(ErrorCode::unavailable, "cannot write {}: {}", quote_path(path_), system_message(errno));
  }
}

}  // namespace shorty::cli
