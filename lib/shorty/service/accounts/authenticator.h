#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"

namespace shorty {

/// Finds the caller behind a secret. Nothing is cached, so a revocation holds at once.
/// Thread-safe; fails as the store does.
class Authenticator {
 public:
  static constexpr std::int64_t kSessionMs = 30 * kDayMs;
  static constexpr int kSessionsPerToken = 20;

  Authenticator(Store& store, const Clock& clock) : store_(store), clock_(clock) {}

  /// Empty for a secret that is unknown, revoked, expired or of another kind.
  std::optional<Caller> by_token(std::string_view secret, TokenKind kind);
  std::optional<Caller> by_session(std::string_view secret);

  /// Returns a new secret that stands for the caller's token, and dies with it.
  std::string start_session(const Caller& caller);
  void end_session(std::string_view secret);

  bool ever_had_token();

  /// The caller of local mode, who is there only until the first token unless `outlasts_tokens`.
  /// Requests share any look at the store that began after they arrived, by the steady clock.
  std::optional<Caller> local_caller(bool outlasts_tokens, std::int64_t arrived_us);

 private:
  void look_for_token(Tables& tables);

  Store& store_;
  const Clock& clock_;
  std::atomic<bool> had_token_{false};
  std::mutex local_mutex_;
  std::int64_t looked_us_ = INT64_MIN;
  std::int64_t local_user_id_ = 0;
};

}  // namespace shorty
