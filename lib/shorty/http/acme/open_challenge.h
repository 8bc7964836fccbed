#pragma once

#include <mutex>
#include <string>
#include <string_view>

namespace shorty {

inline constexpr std::string_view kChallengePath = "/.well-known/acme-challenge/";

/// The answer that a certificate authority is about to fetch from the plain port, as proof that
/// this server has a name. Names are proved one at a time. Thread-safe.
class OpenChallenge {
 public:
  /// Empty text closes it.
  void set(std::string token, std::string answer) {
    const std::scoped_lock lock(mutex_);
    token_ = std::move(token);
    answer_ = std::move(answer);
  }

  /// Empty for any other token.
  [[nodiscard]] std::string answer_to(std::string_view token) const {
    const std::scoped_lock lock(mutex_);
    return token == token_ ? answer_ : std::string();
  }

 private:
  mutable std::mutex mutex_;
  std::string token_;
  std::string answer_;
};

}  // namespace shorty
