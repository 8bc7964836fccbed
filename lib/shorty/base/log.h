#pragma once

#include <string_view>

namespace shorty {

enum class LogLevel { debug, info, warn, error, off };
enum class LogFormat { text, json };

/// Call before any thread starts.
void configure_log(LogLevel level, LogFormat format);

/// Writes one line to standard error, with control characters escaped. Thread-safe.
void log(LogLevel level, std::string_view message);

}  // namespace shorty
