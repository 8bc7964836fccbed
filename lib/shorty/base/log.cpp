#include "shorty/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <mutex>

#include "shorty/base/json/json_writer.h"
#include "shorty/base/line_writer.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

class BackgroundSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit BackgroundSink(LineWriter& lines) : lines_(lines) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    lines_.add({line.data(), line.size()});
  }
  void flush_() override {}

  LineWriter& lines_;
};

struct Log {
  const spdlog::sink_ptr direct = std::make_shared<spdlog::sinks::stderr_sink_mt>();
  spdlog::logger logger{"shorty", direct};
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

void apply_format() {
  the_log().logger.set_pattern(the_log().format == LogFormat::json
                                   ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%v})"
                                   : "%Y-%m-%dT%T.%eZ %l %v",
                               spdlog::pattern_time_type::utc);
}

std::string escaped(std::string_view message) {
  if (the_log().format == LogFormat::text) return escape_controls(message);
  std::string text;
  append_json_string(text, message);
  return text;
}

}  // namespace

void configure_log(LogLevel level, LogFormat format) {
  the_log().format = format;
  the_log().logger.set_level(to_spdlog(level));
  apply_format();
}

void log(LogLevel level, std::string_view message) {
  constexpr std::size_t kRoomForTimeAndLevel = 100;
  std::string text = escaped(message);
  while (text.size() > LineWriter::kMaxLineBytes - kRoomForTimeAndLevel) {
    message = message.substr(0, message.size() / 2);
    text = escaped(std::string(message) + "...");
  }
  the_log().logger.log(to_spdlog(level), spdlog::string_view_t(text));
}

BackgroundLog::BackgroundLog() : lines_(std::make_unique<LineWriter>(dup(STDERR_FILENO))) {
  the_log().logger.sinks() = {std::make_shared<BackgroundSink>(*lines_)};
  apply_format();
}

BackgroundLog::~BackgroundLog() { the_log().logger.sinks() = {the_log().direct}; }

std::int64_t BackgroundLog::dropped() const { return lines_->dropped(); }

}  // namespace shorty
