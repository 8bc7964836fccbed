#include "shorty/service/accounts/authenticator.h"

namespace shorty {

std::optional<Caller> Authenticator::by_token(std::string_view secret, TokenKind kind) {
  const std::string secret_hash = hash_secret(secret);
  std::optional<Caller> caller;
  store_.read_briefly([&](Tables& tables) {
    const auto token = tables.accounts.token(secret_hash);
    if (token && token->kind == kind) caller = caller_of(token, clock_.now());
  });
  return caller;
}

std::optional<Caller> Authenticator::by_session(std::string_view secret) {
  const std::string secret_hash = hash_secret(secret);
  const UnixMs now = clock_.now();
  std::optional<Caller> caller;
  store_.read_briefly([&](Tables& tables) {
    caller = caller_of(tables.accounts.session_token(secret_hash, now), now);
  });
  return caller;
}

std::string Authenticator::start_session(const Caller& caller) {
  std::string secret = new_secret();
  store_.write_in(WriteScope::accounts, [&](Tables& tables) {
    tables.accounts.insert_session(hash_secret(secret), caller.token_id, clock_.now() + kSessionMs,
                                   kSessionsPerToken);
  });
  return secret;
}

void Authenticator::end_session(std::string_view secret) {
  store_.write_in(WriteScope::accounts,
                  [&](Tables& tables) { tables.accounts.remove_session(hash_secret(secret)); });
}

bool Authenticator::ever_had_token() {
  if (!had_token_) store_.read_briefly([&](Tables& tables) { look_for_token(tables); });
  return had_token_;
}

void Authenticator::look_for_token(Tables& tables) {
  if (tables.accounts.ever_had_token()) had_token_ = true;
}

std::optional<Caller> Authenticator::local_caller(bool outlasts_tokens, std::int64_t arrived_us) {
  if (had_token_ && !outlasts_tokens) return std::nullopt;
  Caller caller{"local", Role::local, {}};
  const std::scoped_lock lock(local_mutex_);
  if (looked_us_ <= arrived_us) {
    const std::int64_t began_us = clock_.steady_us();
    store_.read_briefly([&](Tables& tables) {
      if (!outlasts_tokens) look_for_token(tables);
      local_user_id_ = tables.accounts.user(caller.user).value_or(User()).id;
    });
    looked_us_ = began_us;
  }
  caller.user_id = local_user_id_;
  return outlasts_tokens || !had_token_ ? std::optional(caller) : std::nullopt;
}

}  // namespace shorty
