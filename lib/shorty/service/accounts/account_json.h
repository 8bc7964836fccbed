#pragma once

#include <string>

#include "shorty/base/json/json.h"
#include "shorty/service/operations.h"

// The JSON forms of users and tokens; see link_json.h.

namespace shorty {

std::string_view kind_name(TokenKind kind);

std::string to_json(const User& user);
std::string to_json(const Token& token);
std::string to_json(const NewToken& token);
std::string to_json(const TokenRequest& request);

User read_user(const Json& json);
/// The secret is empty unless the token was just made.
NewToken read_token(const Json& json);
TokenRequest read_token_request(const Json& json);

}  // namespace shorty
