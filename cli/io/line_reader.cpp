#include "cli/io/line_reader.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "cli/io/output.h"

namespace shorty::cli {
namespace {

bool await_input(int patience_ms) {
  pollfd wanted{STDIN_FILENO, POLLIN, 0};
  return poll(&wanted, 1, patience_ms) > 0;
}

}  // namespace

bool LineReader::has_whole_line() {
  searched_ = std::min(buffer_.find('\n', searched_), buffer_.size());
  return searched_ < buffer_.size() || ended_;
}

void LineReader::fill() {
  constexpr std::size_t kReadBytes = 65'536;
  // Allows for a carriage return, and a byte order mark.
  if (buffer_.size() - start_ > kMaxInputLineBytes + 4) {
    overflowed_ = true;
    start_ = buffer_.size();
  }
  buffer_.erase(0, std::exchange(start_, 0));
  searched_ = buffer_.size();
  buffer_.resize(searched_ + kReadBytes);
  const ssize_t size = read(STDIN_FILENO, &buffer_[searched_], kReadBytes);
  const int cause = errno;
  buffer_.resize(searched_ + static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  ended_ = size == 0;
  if (size >= 0 || cause == EINTR) return;
  if (cause != EAGAIN)
    fail(ErrorCode::unavailable, "cannot read standard input: {}", system_message(cause));
  await_input(-1);
}

bool LineReader::has_line(int patience_ms) {
  while (!has_whole_line()) {
    if (!await_input(patience_ms)) return false;
    fill();
  }
  return true;
}

std::optional<LineReader::Line> LineReader::next() {
  while (!has_whole_line()) fill();
  if (start_ == buffer_.size() && !overflowed_) return std::nullopt;
  std::string_view text = std::string_view(buffer_).substr(start_, searched_ - start_);
  start_ = searched_ = std::min(searched_ + 1, buffer_.size());
  if (text.ends_with('\r')) text.remove_suffix(1);
  if (number_ == 0 && (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))) {
    fail(ErrorCode::invalid,
         "standard input is UTF-16; convert it with 'iconv -f utf-16 -t utf-8'");
  }
  if (number_ == 0 && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const bool too_long = std::exchange(overflowed_, false) || text.size() > kMaxInputLineBytes;
  return Line{++number_, too_long ? std::string_view() : text, too_long};
}

std::string read_secret(std::string_view what) {
  termios visible{};
  const bool is_terminal = tcgetattr(STDIN_FILENO, &visible) == 0;
  if (is_terminal) {
    termios hidden = visible;
    hidden.c_lflag &= ~tcflag_t{ECHO};
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    print_message(fmt::format("type the {} and press Enter", what));
  }
  LineReader reader;
  const auto line = reader.next();
  if (is_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &visible);
  if (!line || line->text.empty()) {
    fail(ErrorCode::invalid, "the first line of standard input must be the {}, but it is {}", what,
         line && line->too_long ? "over the limit of 1 MiB" : "empty");
  }
  return std::string(line->text);
}

}  // namespace shorty::cli
