#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace shorty {

class LineWriter;

enum class LogLevel { debug, info, warn, error, off };
enum class LogFormat { text, json };

/// Call before any thread starts.
void configure_log(LogLevel level, LogFormat format);

/// Writes one line to standard error, with control characters escaped. Thread-safe.
void log(LogLevel level, std::string_view message);

/// While this lives, `log` never waits for standard error, and drops the lines that it cannot take.
/// Make it before any other thread starts, and destroy it after they have ended.
class BackgroundLog {
 public:
  BackgroundLog();
  ~BackgroundLog();

  [[nodiscard]] std::int64_t dropped() const;

 private:
  std::unique_ptr<LineWriter> lines_;
};

}  // namespace shorty
