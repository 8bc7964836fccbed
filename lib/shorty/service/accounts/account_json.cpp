#include "shorty/service/accounts/account_json.h"

#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"

namespace shorty {
namespace {

JsonWriter token_members(const Token& token) {
  JsonWriter json;
  json.string("id", token.id)
      .string("userId", token.user)
      .string("kind", kind_name(token.kind))
      .time("creationTime", token.created_at)
      .time("expirationTime", token.expires_at);
  return json;
}

}  // namespace

std::string_view kind_name(TokenKind kind) { return kind == TokenKind::yourls ? "yourls" : "api"; }

std::string to_json(const User& user) {
  return JsonWriter()
      .string("name", user.name)
      .boolean("admin", user.admin)
      .time("creationTime", user.created_at)
      .finish();
}

std::string to_json(const Token& token) { return token_members(token).finish(); }

std::string to_json(const NewToken& token) {
  return token_members(token).string("token", token.secret).finish();
}

std::string to_json(const TokenRequest& request) {
  JsonWriter json;
  json.string("userId", request.user);
  if (request.expires) json.string("expirationTime", format_time(*request.expires));
  if (request.yourls_signature) json.string("yourlsSignature", *request.yourls_signature);
  return json.finish();
}

User read_user(const Json& json) {
  JsonFields fields(json);
  return {fields.string("name").value_or(""), fields.boolean("admin").value_or(false),
          fields.time("creationTime").value_or(TimeInput()).ms};
}

NewToken read_token(const Json& json) {
  JsonFields fields(json);
  NewToken token;
  token.id = fields.string("id").value_or("");
  token.user = fields.string("userId").value_or("");
  if (fields.string("kind") == kind_name(TokenKind::yourls)) token.kind = TokenKind::yourls;
  token.created_at = fields.time("creationTime").value_or(TimeInput()).ms;
  if (const auto expiry = fields.time("expirationTime")) token.expires_at = expiry->ms;
  token.secret = fields.string("token").value_or("");
  return token;
}

TokenRequest read_token_request(const Json& json) {
  JsonFields fields(json);
  TokenRequest request{fields.string_or_number("userId").value_or(""),
                       fields.time("expirationTime"), fields.string("yourlsSignature")};
  fields.refuse_others();
  return request;
}

}  // namespace shorty
