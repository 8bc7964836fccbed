#pragma once

#include <fmt/core.h>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace shorty {

enum class ErrorCode { not_found, invalid, conflict, gone, unavailable, denied, rate_limited };

/// The name that JSON output uses for `code`.
std::string_view code_name(ErrorCode code);
std::optional<ErrorCode> code_named(std::string_view name);

/// Every failure. Its message is one line that names the bad value and, if any, the way out.
/// Each copy owns its text, so copies in different threads share nothing.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message, std::string field = {})
      : code_(code), message_(std::move(message)), field_(std::move(field)) {}

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] ErrorCode code() const { return code_; }

  /// The request field at fault, or empty, so that a form can show the error beside it.
  [[nodiscard]] const std::string& field() const { return field_; }

 private:
  ErrorCode code_;
  std::string message_;
  std::string field_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `check`, and blames `field` for any Error that it throws.
template <typename Check>
auto for_field(std::string_view field, const Check& check) {
  try {
    return check();
  } catch (const Error& error) {
    throw Error(error.code(), error.what(), std::string(field));
  }
}

/// The text of an errno value.
std::string system_message(int error_number);

}  // namespace shorty
