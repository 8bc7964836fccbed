#include "shorty/http/client/remote_operations.h"

#include <algorithm>

#include "shorty/accounts/accounts.h"
#include "shorty/base/crypto.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/service/accounts/account_json.h"
#include "shorty/service/ids/id_json.h"
#include "shorty/service/links/link_json.h"
#include "shorty/service/redirect/redirector.h"

namespace shorty {
namespace {

/// JSON cannot carry other bytes, and replacing them would change what the user typed.
void require_utf8(std::string_view what, const std::optional<std::string>& text) {
  if (text && !is_utf8(*text)) fail(ErrorCode::invalid, "{} is not UTF-8 text", what);
}

std::string body_of(const LinkInput& input) {
  require_utf8("the URL", input.url);
  require_utf8("the alias", input.alias);
  require_utf8("the user's name", input.user);
  require_utf8("the title", input.title);
  require_utf8("the password", input.password);
  if (input.tags) require_utf8("a tag", join(*input.tags, " "));
  return to_json(input);
}

std::string link_path(std::string_view key) {
  if (key.empty()) throw no_such_link(key);
  return "/links/" + encode_component(key);
}

std::string user_path(std::string_view name) {
  return "/users/" + encode_component(accept_user_name(name));
}

/// A reply of the wrong shape is the server's fault, not the user's.
template <typename Read>
auto read_reply(const Json& reply, const Read& read) {
  try {
    return read(reply);
  } catch (const Error& error) {
    fail(ErrorCode::unavailable, "the server's reply is not shorty's ({}); check --server",
         error.what());
  }
}

template <typename Item, typename Read>
std::vector<Item> read_list(const Json& reply, std::string_view name, const Read& read) {
  return read_reply(reply, [&](const Json& json) {
    std::vector<Item> items;
    for (const Json& item : JsonFields(json).array(name)) items.push_back(read(item));
    return items;
  });
}

}  // namespace

std::vector<Operations::Created> RemoteOperations::create_links(std::span<const LinkInput> inputs) {
  std::vector<Created> results;
  for (const LinkInput& input : inputs) {
    try {
      results.emplace_back(read_reply(
          client_.call({"POST", "/links", body_of(input), to_hex(random_bytes(16))}), read_link));
    } catch (const Error& error) {
      results.emplace_back(error);
    }
  }
  return results;
}

Resolution RemoteOperations::resolve(std::string_view pasted) {
  return read_reply(client_.call({"GET", "/resolve?key=" + encode_component(pasted)}),
                    read_resolution);
}

LinkPage RemoteOperations::list_links(const LinkQuery& query) {
  const std::string path =
      fmt::format("/links?search={}&tag={}&userId={}&limit={}&cursor={}",
                  encode_component(query.search), encode_component(query.tag),
                  encode_component(query.user), query.limit, encode_component(query.cursor));
  return read_reply(client_.call({"GET", path}), read_link_page);
}

LinkView RemoteOperations::get_link(std::string_view key) {
  return read_reply(client_.call({"GET", link_path(key)}), read_link);
}

LinkView RemoteOperations::edit_link(std::string_view key, const LinkInput& input) {
  return read_reply(client_.call({"PATCH", link_path(key), body_of(input)}), read_link);
}

void RemoteOperations::delete_link(std::string_view key) {
  client_.call({.method = "DELETE", .path = link_path(key), .repeatable = false});
}

LinkStats RemoteOperations::link_stats(std::string_view key, std::int64_t days) {
  return read_reply(client_.call({"GET", fmt::format("{}/stats?days={}", link_path(key), days)}),
                    read_link_stats);
}

void RemoteOperations::issue_ids(const IdRequest& request, const IdSink& sink) {
  check_id_request(request);
  IdRequest part = request;
  for (std::int64_t left = request.count; left > 0; left -= part.count) {
    part.count = std::min(left, kMaxIdsPerRequest);
    const Json reply = client_.call(
        {.method = "POST", .path = "/ids", .body = to_json(part), .repeatable = !part.skip_to});
    const auto ids = read_list<std::string>(reply, "ids", [](const Json& id) { return id.text; });
    if (std::cmp_not_equal(ids.size(), part.count)) {
      fail(ErrorCode::unavailable, "the server sent {} IDs for {}; check --server", ids.size(),
           part.count);
    }
    for (const std::string& id : ids) sink(escape_controls(id));
    part.skip_to.reset();
  }
}

User RemoteOperations::add_user(std::string_view name, bool admin) {
  const std::string body =
      JsonWriter().string("name", accept_user_name(name)).boolean("admin", admin).finish();
  return read_reply(
      client_.call({.method = "POST", .path = "/users", .body = body, .repeatable = false}),
      read_user);
}

User RemoteOperations::set_admin(std::string_view name, bool admin) {
  return read_reply(
      client_.call({"PATCH", user_path(name), JsonWriter().boolean("admin", admin).finish()}),
      read_user);
}

std::vector<User> RemoteOperations::list_users() {
  return read_list<User>(client_.call({"GET", "/users"}), "users", read_user);
}

void RemoteOperations::remove_user(std::string_view name) {
  client_.call({.method = "DELETE", .path = user_path(name), .repeatable = false});
}

NewToken RemoteOperations::create_token(const TokenRequest& request) {
  require_utf8("the user's name", request.user);
  return read_reply(
      client_.call(
          {.method = "POST", .path = "/tokens", .body = to_json(request), .repeatable = false}),
      read_token);
}

std::vector<Token> RemoteOperations::list_tokens() {
  return read_list<Token>(client_.call({"GET", "/tokens"}), "tokens", read_token);
}

void RemoteOperations::revoke_token(std::string_view id) {
  client_.call(
      {.method = "DELETE", .path = "/tokens/" + encode_component(id), .repeatable = false});
}

}  // namespace shorty
