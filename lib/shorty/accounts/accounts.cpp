#include "shorty/accounts/accounts.h"

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {

void Caller::refuse_member(std::string_view action) const {
  if (role != Role::member) return;
  fail(ErrorCode::denied, "{} is not an admin, so cannot {}", quote(user), action);
}

void Caller::require_admin(std::string_view action) const {
  if (role == Role::admin) return;
  fail(ErrorCode::denied, "it takes an admin's token to {}{}", action,
       role == Role::local ? "; on the server, run 'shorty user add NAME --admin' and 'shorty "
                             "token create NAME'"
                           : "");
}

std::string_view role_name(Role role) {
  if (role == Role::local) return "local";
  return role == Role::admin ? "admin" : "member";
}

std::string accept_user_name(std::string_view name) {
  constexpr std::size_t kMaxNameBytes = 255;
  const std::string_view trimmed = trim_unicode(name);
  if (trimmed.empty() || trimmed.size() > kMaxNameBytes || !is_utf8(trimmed) ||
      has_control(trimmed)) {
    throw Error(ErrorCode::invalid,
                fmt::format("a user's name is 1 to {} bytes of printable text, not {}",
                            kMaxNameBytes, quote(name)),
                "userId");
  }
  return to_nfc(trimmed);
}

std::string new_secret() { return std::string(kSecretPrefix) + to_hex(random_bytes(32)); }

std::string hash_secret(std::string_view secret) { return to_hex(sha256(secret)); }

std::optional<Caller> caller_of(AccountTable& accounts, const std::optional<Token>& token,
                                UnixMs now) {
  if (!token || (token->expires_at && now >= *token->expires_at)) return std::nullopt;
  const auto user = accounts.user(token->user);
  if (!user) return std::nullopt;
  return Caller{user->name, user->admin ? Role::admin : Role::member, token->id, user->id};
}

}  // namespace shorty
