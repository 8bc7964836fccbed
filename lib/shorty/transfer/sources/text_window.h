#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/transfer/sources/encodings.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

inline constexpr std::size_t kMaxRecordBytes = 1'048'576;

/// A bounded view that moves through a text file. It arrives as UTF-8, with no byte order mark.
/// Where neither the caller nor the file's start gives the encoding, bytes arrive as they are.
class TextWindow {
 public:
  /// `encoding` may be empty. Throws Error(invalid), with the way out, for an old workbook, an
  /// archive or a database, and later for bytes that are not in `encoding`.
  TextWindow(const ByteSource& source, const std::string& encoding);

  /// What is left of the text, or more than kMaxRecordBytes of it. It lasts until the next call.
  std::string_view ahead();

  void advance(std::size_t bytes);
  /// To the start of the next line, however long this one is.
  void skip_line();

  [[nodiscard]] std::int64_t line() const { return line_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;

  /// In a file of unknown encoding, converts a piece that is not UTF-8, and returns the code page
  /// that it guessed. Otherwise empty. It goes by the piece since merged files mix the two.
  std::string_view repair(std::string& text);

 private:
  void read_chunk();
  [[nodiscard]] std::string lines_not_in_utf8() const;

  const ByteSource& source_;
  bool encoding_is_known_ = false;
  /// For the whole file, unless its bytes arrive as they are.
  std::optional<Decoder> decoder_;
  std::optional<Decoder> guessed_;
  std::uint64_t offset_ = 0;
  std::string buffer_;
  std::size_t start_ = 0;
  std::int64_t line_ = 1;
  bool after_carriage_return_ = false;
};

/// The size of the first line of `text`, without its end.
std::size_t line_size(std::string_view text);

/// Up to that many, without the blank ones. They view `text`.
std::vector<std::string_view> first_lines(std::string_view text, std::size_t most);

/// The size of the CR, LF or CRLF that `text` starts with, or 0.
std::size_t line_end_size(std::string_view text);

}  // namespace shorty
