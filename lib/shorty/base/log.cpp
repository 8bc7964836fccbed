#include "shorty/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

struct Log {
  spdlog::logger logger{"shorty", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  LogFormat format = LogFormat::text;
};

Log& the_log() {
  static Log instance;
  return instance;
}

spdlog::level::level_enum to_spdlog(LogLevel level) {
  switch (level) {
    case LogLevel::debug: return spdlog::level::debug;
    case LogLevel::info: return spdlog::level::info;
    case LogLevel::warn: return spdlog::level::warn;
    case LogLevel::error: return spdlog::level::err;
    case LogLevel::off: break;
  }
  return spdlog::level::off;
}

}  // namespace

void configure_log(LogLevel level, LogFormat format) {
  the_log().format = format;
  the_log().logger.set_level(to_spdlog(level));
  the_log().logger.set_pattern(format == LogFormat::json
                                   ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%v})"
                                   : "%Y-%m-%dT%T.%eZ %l %v",
                               spdlog::pattern_time_type::utc);
}

void log(LogLevel level, std::string_view message) {
  std::string line;
  if (the_log().format == LogFormat::json) {
    append_json_string(line, message);
  } else {
    line = escape_controls(message);
  }
  the_log().logger.log(to_spdlog(level), spdlog::string_view_t(line));
}

}  // namespace shorty
