#include "shorty/http/transport/reply_head.h"

#include <array>
#include <ctime>

namespace shorty {

std::string_view status_title(int status) {
  switch (status) {
    case 301: return "Moved Permanently";
    case 302: return "Found";
    case 307: return "Temporary Redirect";
    case 308: return "Permanent Redirect";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 409: return "Conflict";
    case 410: return "Gone";
    case 413: return "Content Too Large";
    case 414: return "URI Too Long";
    case 429: return "Too Many Requests";
    case 431: return "Request Header Fields Too Large";
    case 501: return "Not Implemented";
    case 503: return "Service Unavailable";
    default: return "Bad Request";
  }
}

std::string_view connection_header(const Request& request) {
  if (!request.keep_alive) return "close";
  return request.is_http_1_0 ? "keep-alive" : "";
}

std::string_view http_date(UnixMs time) {
  thread_local std::time_t formatted_second = -1;
  thread_local std::array<char, 40> text{};
  thread_local std::size_t size = 0;
  if (const std::time_t second = time / kSecondMs; second != formatted_second) {
    std::tm fields{};
    size =
        std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&second, &fields));
    formatted_second = second;
  }
  return {text.data(), size};
}

namespace {

void append_date_and_connection(std::string& output, const Request& request, UnixMs now) {
  output.append("\r\nDate: ").append(http_date(now));
  if (const std::string_view connection = connection_header(request); !connection.empty()) {
    output.append("\r\nConnection: ").append(connection);
  }
}

}  // namespace

void write_reply(std::string& output, const Request& request, const ReadyReply& reply, UnixMs now) {
  output += reply.head;
  append_date_and_connection(output, request, now);
  output += "\r\n\r\n";
  if (request.method != "HEAD") output += reply.body;
}

void write_redirect(std::string& output, const Request& request, int status,
                    std::string_view location, std::string_view cache_control, UnixMs now) {
  output.append("HTTP/1.1 ")
      .append(std::to_string(status))
      .append(" ")
      .append(status_title(status));
  output.append("\r\nLocation: ").append(location);
  output.append("\r\nCache-Control: ").append(cache_control);
  append_date_and_connection(output, request, now);
  output.append("\r\nContent-Length: 0\r\n\r\n");
}

}  // namespace shorty
