#include "shorty/service/accounts/token_operations.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::int64_t kMembersTokenDays = 90;
constexpr std::size_t kMostTokensOfAMember = 100;

void require_account(const Caller& caller, std::string_view action) {
  if (caller.role == Role::local) caller.require_admin(action);
}

[[noreturn]] void refuse_expiry(std::string cause) {
  throw Error(ErrorCode::invalid, std::move(cause), "expirationTime");
}

std::string accept_yourls_signature(std::string_view signature) {
  constexpr std::size_t kShortest = 10;
  constexpr std::size_t kLongest = 128;
  if (signature.size() < kShortest || signature.size() > kLongest ||
      std::any_of(signature.begin(), signature.end(), [](char c) { return c <= ' ' || c > '~'; })) {
    fail(ErrorCode::invalid, "a YOURLS signature is {} to {} visible ASCII characters", kShortest,
         kLongest);
  }
  return std::string(signature);
}

/// So that a token which has leaked cannot be turned into one that lasts longer.
void bind_to_caller(AccountTable& accounts, const Caller& caller, Token& token) {
  UnixMs latest = token.created_at + kMembersTokenDays * kDayMs;
  if (token.expires_at > latest) {
    refuse_expiry(
        fmt::format("a member's own token lasts {} days at most; an admin's can last longer",
                    kMembersTokenDays));
  }
  std::size_t working = 0;
  for (const Token& other : accounts.tokens(caller.user_id)) {
    if (other.id == caller.token_id) {
      token.parent_id = other.id;
      latest = std::min(latest, other.expires_at.value_or(latest));
    }
    if (other.expires_at.value_or(INT64_MAX) > token.created_at) {
      ++working;
    } else if (!other.parent_id.empty() || caller.token_id.empty()) {
      // The member made it. Those of a member whom a proxy names have no parent.
      accounts.remove_token(other.id);
    }
  }
  if (token.parent_id != caller.token_id || latest <= token.created_at) {
    fail(ErrorCode::denied, "your token has just ended");
  }
  if (token.expires_at > latest) {
    refuse_expiry(fmt::format("a token cannot outlive the one that makes it, which expires at {}",
                              format_time(latest)));
  }
  if (working >= kMostTokensOfAMember) {
    fail(ErrorCode::conflict, "you have reached the limit of {} tokens; revoke one",
         kMostTokensOfAMember);
  }
  token.expires_at = token.expires_at.value_or(latest);
}

}  // namespace

Members members_of(Token& token) {
  return {member("id", token.id),
          member("userId", token.user),
          member("kind", token.kind, kTokenKindNames),
          time_member("creationTime", token.created_at),
          time_member("expirationTime", token.expires_at),
          member("parentId", token.parent_id,
                 "The token with which a member made this one. Revoking that revokes this.")
              .with(Member::omitted)};
}

Members members_of(NewToken& token) {
  return members_of(static_cast<Token&>(token)) +
         Members{member("token", token.secret, "The secret, which is never shown again.")};
}

Members members_of(CreateToken& request) {
  return {
      member("userId", request.user, "Only a member may leave it out, and name only themselves.")
          .with(Member::or_number | Member::omitted),
      member("expirationTime", request.expires,
             "A member's is at most 90 days ahead, and not after that of the token in use."),
      member("yourlsSignature", request.yourls_signature,
             "An old signature to adopt, for /yourls-api.php only. Not for members.")};
}

NewToken perform(Session& session, const CreateToken& request) {
  const Caller& caller = session.caller();
  const bool is_member = caller.role == Role::member;
  require_account(caller, "create a token");
  if (request.yourls_signature) caller.refuse_member("adopt a YOURLS signature");
  if (request.user.empty() && !is_member) {
    throw Error(ErrorCode::invalid, "name the user whose token it is to be", "userId");
  }
  const std::string owner = accept_owner(caller, request.user.empty() ? caller.user : request.user);
  NewToken token;
  token.id = to_hex(random_bytes(6));
  token.created_at = session.now();
  token.kind = request.yourls_signature ? TokenKind::yourls : TokenKind::api;
  token.secret =
      request.yourls_signature ? accept_yourls_signature(*request.yourls_signature) : new_secret();
  if (request.expires) token.expires_at = request.expires->at(token.created_at);
  if (token.expires_at && *token.expires_at <= token.created_at) {
    refuse_expiry(fmt::format("the expiry {} is in the past", format_time(*token.expires_at)));
  }
  const std::string secret_hash = hash_secret(token.secret);
  const auto find_owner = [&](Tables& tables) { token.user = existing_user(tables, owner).name; };
  change_accounts(session.store(), find_owner, [&](Tables& tables) {
    find_owner(tables);
    if (const auto holder = tables.accounts.token(secret_hash)) {
      fail(ErrorCode::conflict, "that signature is already the token {}", holder->id);
    }
    if (is_member) bind_to_caller(tables.accounts, caller, token);
    tables.accounts.insert_token(token, secret_hash);
  });
  return token;
}

Members members_of(TokenList& list) { return {member("tokens", list.tokens)}; }

TokenList perform(Session& session, const ListTokens& /*request*/) {
  require_account(session.caller(), "list tokens");
  std::vector<Token> tokens;
  session.store().read(
      [&](Tables& tables) { tokens = tables.accounts.tokens(visible_owner(session.caller())); });
  return {std::move(tokens)};
}

Members members_of(RevokeToken& request) { return {member("id", request.id, "A token's ID.")}; }

Done perform(Session& session, const RevokeToken& request) {
  const std::string& id = request.id;
  require_account(session.caller(), "revoke a token");
  const std::vector<Token> tokens = perform(session, ListTokens()).tokens;
  if (std::none_of(tokens.begin(), tokens.end(), [&](const Token& t) { return t.id == id; })) {
    // A secret pasted here by mistake must not be repeated.
    fail(ErrorCode::not_found, "there is no token with the ID {}; see 'shorty token list'",
         quote(id.substr(0, 12)));
  }
  session.store().write_in(WriteScope::accounts,
                           [&](Tables& tables) { tables.accounts.remove_token(id); });
  return {};
}

}  // namespace shorty
