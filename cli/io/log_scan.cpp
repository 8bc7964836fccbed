#include "cli/io/log_scan.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "cli/io/id_printer.h"
#include "cli/io/inputs.h"
#include "shorty/base/text/escape.h"
#include "shorty/ids/decoding/log_decoder.h"

namespace shorty::cli {
namespace {

/// A file, or standard input if there is no path.
class LogFile {
 public:
  explicit LogFile(const std::optional<std::string>& path)
      : name_(path ? quote_path(*path) : "standard input"),
        is_owned_(path.has_value()),
        descriptor_(path ? open(path->c_str(), O_RDONLY | O_CLOEXEC) : STDIN_FILENO) {
    if (descriptor_ < 0) fail_to_read();
  }
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile() {
    if (is_owned_) close(descriptor_);
  }

  /// Whatever has arrived, which lasts until the next call. Empty at the end.
  std::string_view next() {
    ssize_t size = 0;
    while ((size = read(descriptor_, buffer_.data(), buffer_.size())) < 0) {
      if (errno != EINTR && errno != EAGAIN) fail_to_read();
      pollfd wanted{descriptor_, POLLIN, 0};
      poll(&wanted, 1, -1);
    }
    const std::string_view piece(buffer_.data(), static_cast<std::size_t>(size));
    if (std::exchange(is_at_start_, false)) refuse_unreadable(piece);
    return piece;
  }

 private:
  [[noreturn]] void fail_to_read() const {
    const int cause = errno;
    fail(cause == ENOENT || cause == EISDIR ? ErrorCode::invalid : ErrorCode::unavailable,
         "cannot read {}: {}", name_, system_message(cause));
  }

  /// No ID would be found in these, which would look like a log without any.
  void refuse_unreadable(std::string_view start) const {
    if (start.starts_with("\x1f\x8b"))
      fail(ErrorCode::invalid, "{} is compressed; pipe it through zcat", name_);
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
      fail(ErrorCode::invalid, "{} is UTF-16; convert it with 'iconv -f utf-16 -t utf-8'", name_);
  }

  const std::string name_;
  const bool is_owned_;
  std::string buffer_ = std::string(65'536, '\0');
  const int descriptor_;
  bool is_at_start_ = true;
};

/// A log is other people's text, so a terminal gets no control character of it but tabs and line
/// ends.
void copy_text(Output& output, std::string_view text) {
  if (!output.is_terminal()) return output.write(text);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\t\n"), text.size());
    const bool is_crlf = end > 0 && text.substr(end - 1, 2) == "\r\n";
    output.write(escape_controls(text.substr(0, is_crlf ? end - 1 : end)));
    output.write(text.substr(end, 1));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

}  // namespace

int scan_logs(Context& context, const IdDecoder& decoder, bool annotate) {
  Output& output = context.output();
  IdPrinter printer(context, decoder);
  const auto scan = [&](const std::string& operand) {
    const bool is_file = operand != "-";
    LogFile file(is_file ? std::optional(operand) : std::nullopt);
    LogDecoder log(
        decoder,
        [&](std::string_view text) {
          if (annotate) copy_text(output, text);
        },
        [&](const DecodedId& decoded, std::int64_t line) {
          const LogPlace place{is_file ? operand : std::string_view(), line};
          if (annotate) return printer.annotate(decoded, place);
          printer.print(decoded, place);
        });
    for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) {
      log.add(piece, system_clock().now());
      output.flush();
    }
    log.finish(system_clock().now());
  };

  const std::vector<std::string>& operands = context.arguments().operands;
  if (operands.size() <= 1) {
    scan(operands.empty() ? "-" : operands.front());
    return 0;
  }
  InputErrors errors(context, Gaps::dropped);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    try {
      scan(operands[i]);
    } catch (const Error& error) {
      errors.report("argument", static_cast<std::int64_t>(i) + 1, error);
    }
  }
  return errors.exit_code();
}

}  // namespace shorty::cli
