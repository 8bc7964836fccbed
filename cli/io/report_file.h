#pragma once

#include <string>

#include "shorty/transfer/import/import.h"

namespace shorty::cli {

/// The CSV file with the result of each row of an import. It is written at the end, when it is
/// known whether a strict import stands.
class ReportFile {
 public:
  /// Throws Error(invalid) if the file cannot be written, or is the input or a database.
  ReportFile(std::string path, const std::string& input_path);

  void add(const RowResult& row);

  /// If the rows were `taken_back`, those that would have been written are called `skipped`.
  void write(bool taken_back);

 private:
  const std::string path_;
  /// Two for each row: as it stands, and as it reads if the import is taken back.
  Spool lines_;
};

}  // namespace shorty::cli
