#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "shorty/base/error.h"

namespace shorty::cli {

/// Whoever read standard output has gone, which ends the program quietly.
class ClosedPipe : public std::exception {};

/// Standard output cannot be written. It is no Error, so that it is not taken for one input's.
class OutputFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Standard output, buffered. Writing throws ClosedPipe or OutputFailure.
class Output {
 public:
  enum class Style { bold, dim, accent };

  Output();

  void write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= kBufferBytes) flush();
  }

  void line(std::string_view text) {
    buffer_ += text;
    write("\n");
  }

  void flush();

  /// Waits that long. False, and at once, if the reader of a pipe has gone.
  static bool stays_open_for(std::int64_t duration_ms);

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  [[nodiscard]] bool has_colour() const { return has_colour_; }
  [[nodiscard]] std::size_t columns() const;

  /// `text` as it is, unless this is a terminal that takes colour.
  [[nodiscard]] std::string styled(Style style, std::string_view text) const;

 private:
  static constexpr std::size_t kBufferBytes = 65'536;

  std::string buffer_;
  bool is_terminal_;
  bool has_colour_;
};

/// Writes `shorty: <message>` to standard error, as one line.
void print_message(std::string_view message);

/// The one mapping from a failure to an exit code.
int exit_code(ErrorCode code);

}  // namespace shorty::cli
