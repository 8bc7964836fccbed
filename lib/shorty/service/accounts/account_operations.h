#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/accounts/account_table.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

/// In the order of TokenKind.
inline constexpr std::array<std::string_view, 2> kTokenKindNames{"api", "yourls"};

Members members_of(User& user);
Members members_of(Token& token);

struct AddUser {
  using Reply = User;
  std::string name;
  bool admin = false;
};
Members members_of(AddUser& request);
User perform(Session& session, const AddUser& request);

struct EditUser {
  using Reply = User;
  std::string name;
  bool admin = false;
};
Members members_of(EditUser& request);
User perform(Session& session, const EditUser& request);

struct UserList {
  std::vector<User> users;
};
Members members_of(UserList& list);

struct ListUsers {
  using Reply = UserList;
};
inline Members members_of(ListUsers& /*request*/) { return {}; }
UserList perform(Session& session, const ListUsers& request);

struct RemoveUser {
  using Reply = Done;
  std::string name;
};
Members members_of(RemoveUser& request);
Done perform(Session& session, const RemoveUser& request);

struct NewToken : Token {
  std::string secret;
};
Members members_of(NewToken& token);

struct CreateToken {
  using Reply = NewToken;
  std::string user;
  std::optional<TimeInput> expires;
  std::optional<std::string> yourls_signature;
};
Members members_of(CreateToken& request);
NewToken perform(Session& session, const CreateToken& request);

struct TokenList {
  std::vector<Token> tokens;
};
Members members_of(TokenList& list);

struct ListTokens {
  using Reply = TokenList;
};
inline Members members_of(ListTokens& /*request*/) { return {}; }
TokenList perform(Session& session, const ListTokens& request);

struct RevokeToken {
  using Reply = Done;
  std::string id;
};
Members members_of(RevokeToken& request);
Done perform(Session& session, const RevokeToken& request);

}  // namespace shorty
