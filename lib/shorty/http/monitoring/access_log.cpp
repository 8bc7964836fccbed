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

AccessLog::AccessLog(std::string path) : path_(std::move(path)) { reopen(); }

AccessLog::~AccessLog() { close(descriptor_); }

void AccessLog::reopen() {
  const int opened =
      open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP);
  if (opened < 0) {
    const std::string cause = system_message(errno);
    fail(ErrorCode::unavailable, "cannot open the access log {}: {}", quote(path_), cause);
  }
  const std::scoped_lock lock(mutex_);
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = opened;
}

void AccessLog::record(UnixMs time, const IpAddress& client, const Request& request,
                       std::string_view path, int status, std::int64_t duration_us) {
  constexpr std::size_t kMaxFieldBytes = 512;
  const std::string line =
      JsonWriter()
          .time("time", time)
          .string("client", client.to_string())
          .string("method", request.method.substr(0, kMaxFieldBytes))
          .string("path", path.substr(0, kMaxFieldBytes))
          .integer("status", status)
          .integer("microseconds", duration_us)
          .string("userAgent", request.header("User-Agent").substr(0, kMaxFieldBytes))
          .finish() +
      '\n';
  const std::scoped_lock lock(mutex_);
  const bool failed = write(descriptor_, line.data(), line.size()) < 0;
  if (failed && !failing_)
    log(LogLevel::warn, "cannot write the access log: " + system_message(errno));
  failing_ = failed;
}

}  // namespace shorty
