#include "cli/io/output.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "cli/io/progress_bar.h"
#include "cli/settings/environment.h"
#include "shorty/base/text/escape.h"

namespace shorty::cli {
namespace {

/// Returns 0, or the errno.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd wanted{descriptor, POLLOUT, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

Output::Output()
    : is_terminal_(isatty(STDOUT_FILENO) == 1),
      has_colour_(is_terminal_ && !variable("NO_COLOR") && variable("TERM") != "dumb") {}

bool Output::stays_open_for(std::int64_t duration_ms) {
  pollfd stream{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  return poll(&stream, 1, static_cast<int>(duration_ms)) <= 0;
}

void Output::flush() {
  if (is_terminal_ && !buffer_.empty()) clear_progress_bar();
  const int cause = write_all(STDOUT_FILENO, buffer_);
  buffer_.clear();
  if (cause == EPIPE) throw ClosedPipe();
  if (cause != 0) throw OutputFailure("cannot write to standard output: " + system_message(cause));
}

std::size_t Output::columns() const {
  winsize size{};
  const bool known =
      is_terminal_ && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 100;
}

std::string Output::styled(Style style, std::string_view text) const {
  if (!has_colour_ || text.empty()) return std::string(text);
  const int code = style == Style::bold ? 1 : style == Style::dim ? 2 : 36;
  return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
}

void print_message(std::string_view message) {
  clear_progress_bar();
  write_all(STDERR_FILENO, "shorty: " + escape_controls(message) + '\n');
}

int exit_code(ErrorCode code) {
  switch (code) {
    case ErrorCode::not_found: return 1;
    case ErrorCode::invalid: return 2;
    case ErrorCode::conflict: return 3;
    case ErrorCode::gone: return 4;
    case ErrorCode::denied: return 6;
    case ErrorCode::rate_limited: return 7;
    case ErrorCode::unavailable: break;
  }
  return 5;
}

}  // namespace shorty::cli
