#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/service.h"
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
  store.write([&](Tables& tables) {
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

User Session::add_user(std::string_view name, bool admin) {
  caller_.require_admin("add a user");
  User user{for_field("name", [&] { return accept_user_name(name); }), admin,
            service_.clock().now()};
  service_.store().write([&](Tables& tables) {
    if (tables.accounts.user(user.name)) {
      throw Error(ErrorCode::conflict,
                  fmt::format("the user {} exists; 'shorty user edit' changes a role", quote(name)),
                  "name");
    }
    tables.accounts.put_user(user);
  });
  return user;
}

User Session::set_admin(std::string_view name, bool admin) {
  caller_.require_admin("change a user");
  User changed;
  write_user(service_.store(), name, [&](AccountTable& accounts, User& user) {
    user.admin = admin;
    accounts.put_user(user);
    changed = user;
  });
  return changed;
}

std::vector<User> Session::list_users() {
  caller_.require_admin("list users");
  std::vector<User> users;
  service_.store().read([&](Tables& tables) { users = tables.accounts.users(); });
  return users;
}

void Session::remove_user(std::string_view name) {
  caller_.require_admin("remove a user");
  write_user(service_.store(), name,
             [](AccountTable& accounts, const User& user) { accounts.remove_user(user.name); });
}

NewToken Session::create_token(const TokenRequest& request) {
  caller_.require_admin("create a token");
  NewToken token;
  token.id = to_hex(random_bytes(6));
  token.created_at = service_.clock().now();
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
  write_user(service_.store(), request.user, [&](AccountTable& accounts, const User& user) {
    if (const auto holder = accounts.token(secret_hash)) {
      fail(ErrorCode::conflict, "that signature is already the token {}", holder->id);
    }
    token.user = user.name;
    accounts.insert_token(token, secret_hash);
  });
  return token;
}

std::vector<Token> Session::list_tokens() {
  caller_.require_admin("list tokens");
  std::vector<Token> tokens;
  service_.store().read([&](Tables& tables) { tokens = tables.accounts.tokens(); });
  return tokens;
}

void Session::revoke_token(std::string_view id) {
  caller_.require_admin("revoke a token");
  const std::vector<Token> tokens = list_tokens();
  if (std::none_of(tokens.begin(), tokens.end(), [&](const Token& t) { return t.id == id; })) {
    // A secret pasted here by mistake must not be repeated.
    fail(ErrorCode::not_found, "there is no token with the ID {}; see 'shorty token list'",
         quote(id.substr(0, 12)));
  }
  service_.store().write([&](Tables& tables) { tables.accounts.remove_token(id); });
}

}  // namespace shorty
