#pragma once

#include <string>
#include <string_view>

#include "shorty/transfer/sources/files.h"

namespace shorty {

inline constexpr std::size_t kMaxRecordBytes = 1'048'576;

/// A bounded view that moves through a text file. UTF-16 and UTF-32 arrive as UTF-8, and a byte
/// order mark is dropped. Other bytes arrive as they are.
class TextWindow {
 public:
  /// Throws Error(invalid), with the way out, for a workbook, an archive or a database.
  explicit TextWindow(const ByteSource& source);

  /// What is left of the text, or more than kMaxRecordBytes of it. It lasts until the next call.
  std::string_view ahead();

  void advance(std::size_t bytes);
  /// To the start of the next line, however long this one is.
  void skip_line();

  [[nodiscard]] std::int64_t line() const { return line_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;

  /// Converts `text` from Windows-1252 if it is not UTF-8, and says whether it did. A file that
  /// names its encoding with a byte order mark is never read that way.
  bool repair(std::string& text) const;

 private:
  void read_chunk();

  const ByteSource& source_;
  std::string_view encoding_;
  std::uint64_t offset_ = 0;
  std::string buffer_;
  std::size_t start_ = 0;
  std::int64_t line_ = 1;
  bool after_carriage_return_ = false;
};

/// The size of the first line of `text`, without its end.
std::size_t line_size(std::string_view text);

/// The size of the CR, LF or CRLF that `text` starts with, or 0.
std::size_t line_end_size(std::string_view text);

}  // namespace shorty
