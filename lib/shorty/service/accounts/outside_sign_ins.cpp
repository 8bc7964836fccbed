#include "shorty/service/accounts/outside_sign_ins.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/accounts/authenticator.h"
#include "shorty/service/accounts/enrolment.h"

namespace shorty {
namespace {

// As long as a member's own token may last, since none outlives the token that made it.
constexpr std::int64_t kSignInTokenMs = 90 * kDayMs;

/// The provider chose the text, and an admin will paste it into a shell.
std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || contains("@.:/_-", c); };
  if (std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + '\'';
}

User user_for(Tables& tables, const Arrival& arrival, UnixMs now) {
  if (const auto joined = tables.identities.user_of(arrival.identity)) {
    // A time that is far ahead came from a wrong clock, and must not lock the user out.
    if (arrival.started_at <= joined->last_sign_in && joined->last_sign_in < now + 5 * kMinuteMs)
      fail(ErrorCode::denied, "this sign-in has been used already; start again");
    return existing_user(tables, tables.accounts.name_of(joined->user_id));
  }
  const std::string name = accept_user_name(arrival.name);
  if (tables.accounts.user(name)) {
    fail(ErrorCode::conflict,
         "there is already a user {}; if that is you, an admin can run   shorty user join {} "
         "--issuer={} --subject={}   and then you can sign in",
         quote(name), shell_word(name), shell_word(arrival.identity.issuer),
         shell_word(arrival.identity.subject));
  }
  return add_fresh_user(tables, name, false, now);
}

}  // namespace

std::string sign_in_token_id(std::int64_t user_id) { return fmt::format("sign-in-{}", user_id); }

OutsideSignIns::SignedIn OutsideSignIns::sign_in(const Arrival& arrival) {
  const UnixMs now = clock_.now();
  SignedIn result{.session_secret = new_secret()};
  store_.write_in(WriteScope::accounts, [&](Tables& tables) {
    User user = user_for(tables, arrival, now);
    result.user = user.name;
    tables.identities.put(arrival.identity, {user.id, arrival.started_at});
    if (arrival.admin && std::exchange(user.admin, *arrival.admin) != *arrival.admin)
      tables.accounts.put_user(user);
    follow_provider_groups(tables, user.id, arrival.groups, now);
    const Token token{.id = sign_in_token_id(user.id),
                      .user = user.name,
                      .created_at = now,
                      .expires_at = now + kSignInTokenMs};
    if (!tables.identities.prolong_token(token.id, now + kSignInTokenMs))
      tables.accounts.insert_token(token, hash_secret(new_secret()));
    tables.accounts.insert_session(hash_secret(result.session_secret), token.id, now + kSessionMs,
                                   Authenticator::kSessionsPerToken);
  });
  return result;
}

void OutsideSignIns::shut_out(const Identity& identity) {
  std::optional<JoinedUser> joined;
  store_.read_briefly([&](Tables& tables) { joined = tables.identities.user_of(identity); });
  if (!joined) return;
  store_.write_in(WriteScope::accounts, [&](Tables& tables) {
    tables.accounts.remove_token(sign_in_token_id(joined->user_id));
  });
}

Caller OutsideSignIns::by_name(std::string_view name) {
  const std::string accepted = accept_user_name(name);
  std::optional<Caller> caller;
  const auto find = [&](Tables& tables) {
    if (const auto user = tables.accounts.user(accepted))
      caller = caller_of(tables.accounts, *user);
  };
  store_.read_briefly(find);
  if (caller) return *caller;
  Caller added;
  store_.write_in(WriteScope::accounts, [&](Tables& tables) {
    // A page's first requests arrive together.
    find(tables);
    added = caller
                ? *caller
                : caller_of(tables.accounts, add_fresh_user(tables, accepted, false, clock_.now()));
  });
  return added;
}

}  // namespace shorty
