#include "shorty/http/monitoring/access_log.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "shorty/base/error.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

int open_without_waiting(const std::string& path) {
  // Opened for reading too, a FIFO keeps its lines while its reader is away.
  struct stat file {};
  const bool holds_both_ends =
      stat(path.c_str(), &file) == 0 && S_ISFIFO(file.st_mode) && access(path.c_str(), R_OK) == 0;
  const int flags = (holds_both_ends ? O_RDWR : O_WRONLY) | O_APPEND | O_CREAT | O_NONBLOCK;
  const int opened = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP);
  if (opened < 0) {
    const std::string cause = system_message(errno);
    fail(ErrorCode::unavailable, "cannot open the access log {}: {}", quote_path(path), cause);
  }
  return opened;
}

void report_outage(const std::string& cause) {
  log(LogLevel::warn, "cannot write the access log: " + cause);
}

}  // namespace

AccessLog::AccessLog(std::optional<std::string> path)
    : path_(std::move(path)),
      lines_(path_ ? open_without_waiting(*path_) : dup(STDOUT_FILENO), report_outage) {}

void AccessLog::reopen() {
  if (path_) lines_.switch_to(open_without_waiting(*path_));
}

void AccessLog::record(UnixMs time, const IpAddress& client, const Request& request,
                       std::string_view path, std::string_view user, int status,
                       std::int64_t duration_us) {
  const auto line_with = [&](std::size_t field_bytes) {
    JsonWriter json;
    json.time("time", time)
        .string("client", client.to_string())
        .string("method", request.method.substr(0, field_bytes))
        .string("path", path.substr(0, field_bytes))
        .integer("status", status)
        .integer("microseconds", duration_us)
        .string("userAgent", request.header("User-Agent").substr(0, field_bytes));
    if (!user.empty()) json.string("userId", user);
    return json.finish() + '\n';
  };
  const std::string line = line_with(512);
  // Escapes can make a field six times as long.
  lines_.add(line.size() <= LineWriter::kMaxLineBytes ? line : line_with(180));
}

}  // namespace shorty
