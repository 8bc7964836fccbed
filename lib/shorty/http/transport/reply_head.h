#pragma once

#include <string>
#include <string_view>

#include "shorty/base/time/clock.h"
#include "shorty/http/transport/request.h"

namespace shorty {

/// The reason phrase of a status that shorty sends.
std::string_view status_title(int status);

/// The value of the reply's Connection header, or empty if it needs none.
std::string_view connection_header(const Request& request);

/// `Sun, 27 Sep 2026 01:00:00 GMT`. The view lasts until this thread's next call.
std::string_view http_date(UnixMs time);

/// Appends a whole redirect. `location` must be printable ASCII, as stored targets are.
void write_redirect(std::string& output, const Request& request, int status,
                    std::string_view location, std::string_view cache_control, UnixMs now);

/// A reply but for its Date and Connection headers, so that it can be sent many times.
struct ReadyReply {
  /// The status line and the headers, without the last line's end.
  std::string head;
  std::string body;
};

void write_reply(std::string& output, const Request& request, const ReadyReply& reply, UnixMs now);

}  // namespace shorty
