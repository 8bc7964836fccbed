#include "shorty/accounts/accounts.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

std::string accept_name(std::string_view name, std::string_view whose, std::string field) {
  const std::string_view trimmed = trim_unicode(name);
  if (trimmed.empty() || trimmed.size() > kMaxNameBytes || !is_utf8(trimmed) ||
      has_control(trimmed)) {
    throw Error(ErrorCode::invalid,
                fmt::format("a {}'s name is 1 to {} bytes of printable text, not {}", whose,
                            kMaxNameBytes, quote(name)),
                std::move(field));
  }
  return to_nfc(trimmed);
}

Role role_of(bool is_admin) { return is_admin ? Role::admin : Role::member; }

}  // namespace

bool Caller::is_in_group(std::int64_t id) const {
  return std::find(group_ids.begin(), group_ids.end(), id) != group_ids.end();
}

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

std::string accept_user_name(std::string_view name) { return accept_name(name, "user", "userId"); }

std::string accept_group_name(std::string_view name) { return accept_name(name, "group", "group"); }

std::string new_user_warning(std::string_view name) {
  return fmt::format("there was no user {}, so that user has been added", quote(name));
}

std::string new_secret() { return std::string(kSecretPrefix) + to_hex(random_bytes(32)); }

std::string hash_secret(std::string_view secret) { return to_hex(sha256(secret)); }

Caller caller_of(AccountTable& accounts, const User& user) {
  return {user.name, role_of(user.admin), {}, user.id, accounts.group_ids_of(user.id)};
}

std::optional<Caller> caller_of(const std::optional<BearerToken>& token, UnixMs now) {
  if (!token || (token->expires_at && now >= *token->expires_at)) return std::nullopt;
  return Caller{token->user, role_of(token->user_is_admin), token->id, token->user_id,
                token->group_ids};
}

}  // namespace shorty
