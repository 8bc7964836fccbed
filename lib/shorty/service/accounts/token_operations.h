#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/accounts/account_table.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

// An admin manages everyone's tokens, and a member their own.

/// In the order of TokenKind.
inline constexpr std::array<std::string_view, 2> kTokenKindNames{"api", "yourls"};

Members members_of(Token& token);

struct NewToken : Token {
  std::string secret;
};
Members members_of(NewToken& token);

struct CreateToken {
  using Reply = NewToken;
  /// A member may leave it empty.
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
