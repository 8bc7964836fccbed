#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shorty::cli {

inline constexpr std::size_t kMaxInputLineBytes = 1'048'576;

/// Reads standard input a line at a time, in bounded memory. Throws Error(unavailable) if it
/// cannot.
class LineReader {
 public:
  struct Line {
    std::int64_t number = 0;
    /// Without its line end or a byte order mark. It lasts until the reader's next call.
    std::string_view text;
    /// It was over kMaxInputLineBytes, and its text is dropped.
    bool too_long = false;
  };

  /// Empty at the end.
  std::optional<Line> next();

  /// Whether next would return within about `patience_ms`.
  bool has_line(int patience_ms);

 private:
  bool has_whole_line();
  void fill();

  std::string buffer_;
  std::size_t start_ = 0;
  /// No line ends between `start_` and here.
  std::size_t searched_ = 0;
  std::int64_t number_ = 0;
  bool overflowed_ = false;
  bool ended_ = false;
};

/// The first line of standard input. A terminal is asked for it, with echo off.
/// Throws Error(invalid) if it is empty.
std::string read_secret(std::string_view what);

}  // namespace shorty::cli
