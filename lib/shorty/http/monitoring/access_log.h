#pragma once

#include <mutex>
#include <string>

#include "shorty/base/time/clock.h"
#include "shorty/http/transport/request.h"

namespace shorty {

/// A JSON line for each request. Queries, bodies and all headers but User-Agent are left out,
/// since they may hold secrets. Thread-safe.
class AccessLog {
 public:
  /// Throws Error(unavailable) if the file cannot be opened; so does reopen, keeping the old one.
  explicit AccessLog(std::string path);
  ~AccessLog();
  AccessLog(const AccessLog&) = delete;
  AccessLog& operator=(const AccessLog&) = delete;

  /// For after the file was rotated.
  void reopen();

  /// A line that cannot be written is dropped, and the first such is logged.
  void record(UnixMs time, const IpAddress& client, const Request& request, std::string_view path,
              int status, std::int64_t duration_us);

 private:
  const std::string path_;
  std::mutex mutex_;
  int descriptor_ = -1;
  bool failing_ = false;
};

}  // namespace shorty
