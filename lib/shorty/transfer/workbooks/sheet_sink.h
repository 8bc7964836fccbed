#pragma once

#include <cstdint>
#include <string>

#include "shorty/transfer/workbooks/sheet_cell.h"
#include "shorty/transfer/workbooks/zip_archive.h"

namespace shorty {

inline constexpr std::uint64_t kMaxSheetColumns = 16'384;

/// Takes a workbook's sheets in their order, and each one's cells from left to right.
class SheetSink {
 public:
  virtual ~SheetSink() = default;

  /// False if its cells are not wanted. The other three are called only if they are.
  virtual bool start_sheet(const std::string& name, bool is_hidden) = 0;
  /// Columns and rows count from 0. Either may be left out, and may stand for `count` in a row.
  virtual void add_cell(std::uint64_t column, const SheetCell& cell, std::uint64_t count) = 0;
  virtual void end_row(std::uint64_t row, std::uint64_t count) = 0;
  virtual void end_sheet() = 0;
};

/// These two throw Error(invalid).
void read_xlsx(ZipArchive& zip, SheetSink& sink);
void read_ods(ZipArchive& zip, SheetSink& sink);

}  // namespace shorty
