#include "shorty/service/accounts/account_operations.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

User existing_user(Tables& tables, std::string_view name) {
  std::optional<User> user = tables.accounts.user(accept_user_name(name));
  if (!user) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no user {}; see 'shorty user list' and 'shorty user add'",
                            quote(name)),
                "userId");
  }
  return std::move(*user);
}

/// Changes a user that exists. It reads first, so that a miss creates no database.
void write_user(Store& store, std::string_view name,
                const std::function<void(AccountTable&, User&)>& change) {
  store.read([&](Tables& tables) { existing_user(tables, name); });
  store.write_in(WriteScope::accounts, [&](Tables& tables) {
    User user = existing_user(tables, name);
    change(tables.accounts, user);
  });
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

}  // namespace

Members members_of(User& user) {
  return {member("name", user.name), member("admin", user.admin),
          time_member("creationTime", user.created_at)};
}

Members members_of(Token& token) {
  return {member("id", token.id), member("userId", token.user),
          member("kind", token.kind, kTokenKindNames),
          time_member("creationTime", token.created_at),
          time_member("expirationTime", token.expires_at)};
}

Members members_of(AddUser& request) {
  return {member("name", request.name).with(Member::required | Member::or_number),
          member("admin", request.admin)};
}

User perform(Session& session, const AddUser& request) {
  const std::string& name = request.name;
  session.caller().require_admin("add a user");
  User user{for_field("name", [&] { return accept_user_name(name); }), request.admin,
            session.now()};
  session.store().write_in(WriteScope::accounts, [&](Tables& tables) {
    if (tables.accounts.user(user.name)) {
      throw Error(ErrorCode::conflict,
                  fmt::format("the user {} exists; 'shorty user edit' changes a role", quote(name)),
                  "name");
    }
    tables.accounts.put_user(user);
  });
  return user;
}

Members members_of(EditUser& request) {
  return {member("name", request.name, "A user's name."),
          member("admin", request.admin).with(Member::required)};
}

User perform(Session& session, const EditUser& request) {
  session.caller().require_admin("change a user");
  User changed;
  write_user(session.store(), request.name, [&](AccountTable& accounts, User& user) {
    user.admin = request.admin;
    accounts.put_user(user);
    changed = user;
  });
  return changed;
}

Members members_of(UserList& list) { return {member("users", list.users)}; }

UserList perform(Session& session, const ListUsers& /*request*/) {
  session.caller().require_admin("list users");
  std::vector<User> users;
  session.store().read([&](Tables& tables) { users = tables.accounts.users(); });
  return {std::move(users)};
}

Members members_of(RemoveUser& request) { return {member("name", request.name, "A user's name.")}; }

Done perform(Session& session, const RemoveUser& request) {
  session.caller().require_admin("remove a user");
  write_user(session.store(), request.name,
             [](AccountTable& accounts, const User& user) { accounts.remove_user(user.name); });
  return {};
}

Members members_of(NewToken& token) {
  return members_of(static_cast<Token&>(token)) +
         Members{member("token", token.secret, "The secret, which is never shown again.")};
}

Members members_of(CreateToken& request) {
  return {member("userId", request.user).with(Member::required | Member::or_number),
          member("expirationTime", request.expires),
          member("yourlsSignature", request.yourls_signature,
                 "An old signature to adopt, for /yourls-api.php only.")};
}

NewToken perform(Session& session, const CreateToken& request) {
  session.caller().require_admin("create a token");
  NewToken token;
  token.id = to_hex(random_bytes(6));
  token.created_at = session.now();
  token.kind = request.yourls_signature ? TokenKind::yourls : TokenKind::api;
  token.secret =
      request.yourls_signature ? accept_yourls_signature(*request.yourls_signature) : new_secret();
  if (request.expires) token.expires_at = request.expires->at(token.created_at);
  if (token.expires_at && *token.expires_at <= token.created_at) {
    throw Error(ErrorCode::invalid,
                fmt::format("the expiry {} is in the past", format_time(*token.expires_at)),
                "expirationTime");
  }
  const std::string secret_hash = hash_secret(token.secret);
  write_user(session.store(), request.user, [&](AccountTable& accounts, const User& user) {
    if (const auto holder = accounts.token(secret_hash)) {
      fail(ErrorCode::conflict, "that signature is already the token {}", holder->id);
    }
    token.user = user.name;
    accounts.insert_token(token, secret_hash);
  });
  return token;
}

Members members_of(TokenList& list) { return {member("tokens", list.tokens)}; }

TokenList perform(Session& session, const ListTokens& /*request*/) {
  session.caller().require_admin("list tokens");
  std::vector<Token> tokens;
  session.store().read([&](Tables& tables) { tokens = tables.accounts.tokens(); });
  return {std::move(tokens)};
}

Members members_of(RevokeToken& request) { return {member("id", request.id, "A token's ID.")}; }

Done perform(Session& session, const RevokeToken& request) {
  const std::string& id = request.id;
  session.caller().require_admin("revoke a token");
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
