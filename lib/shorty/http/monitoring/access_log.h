#pragma once

#include <optional>
#include <string>

#include "shorty/base/line_writer.h"
#include "shorty/base/time/clock.h"
#include "shorty/http/transport/request.h"

namespace shorty {

/// A JSON line for each request. Queries, bodies and all headers but User-Agent are left out,
/// since they may hold secrets. Thread-safe.
class AccessLog {
 public:
  /// Without a path it writes to standard output. Throws Error(unavailable) if the file cannot be
  /// opened; so does reopen, keeping the old one.
  explicit AccessLog(std::optional<std::string> path);

  /// For after the file was rotated.
  void reopen();

  /// Never waits. A line that cannot be written is dropped, and the first of an outage is logged.
  void record(UnixMs time, const IpAddress& client, const Request& request, std::string_view path,
              std::string_view user, int status, std::int64_t duration_us);

  [[nodiscard]] std::int64_t dropped() const { return lines_.dropped(); }

 private:
  const std::optional<std::string> path_;
  LineWriter lines_;
};

}  // namespace shorty
