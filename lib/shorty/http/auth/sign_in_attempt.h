#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/base/time/clock.h"

namespace shorty {

/// One browser's trip to the provider. All of it is in a cookie, so any node can finish it, and a
/// stranger who starts many makes the server store nothing.
class SignInAttempt {
 public:
  static constexpr std::int64_t kLifeMs = 15 * kMinuteMs;

  /// Throws Error(invalid) unless `return_path` is a path on this server.
  static SignInAttempt start(std::string_view return_path, UnixMs now);
  /// Empty for a cookie that is missing, malformed or too old.
  static std::optional<SignInAttempt> resume(std::string_view cookie, UnixMs now);

  [[nodiscard]] const std::string& cookie() const { return cookie_; }
  [[nodiscard]] UnixMs started_at() const { return started_at_; }
  [[nodiscard]] const std::string& return_path() const { return return_path_; }

  /// Each is a hash of the whole cookie, so none gives another away, and a changed cookie fits
  /// none.
  [[nodiscard]] std::string state() const { return derive("state"); }
  [[nodiscard]] std::string nonce() const { return derive("nonce"); }
  [[nodiscard]] std::string code_verifier() const { return derive("verifier"); }

 private:
  SignInAttempt(std::string_view secret, UnixMs started_at, std::string return_path);

  [[nodiscard]] std::string derive(std::string_view purpose) const;

  std::string cookie_;
  UnixMs started_at_;
  std::string return_path_;
};

}  // namespace shorty
