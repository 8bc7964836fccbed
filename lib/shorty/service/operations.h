#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "shorty/accounts/account_table.h"
#include "shorty/base/error.h"
#include "shorty/ids/id_request.h"
#include "shorty/links/link_input.h"
#include "shorty/stats/visits.h"

namespace shorty {

struct Resolution {
  std::string key;
  std::string short_url;
  std::string target;
};

inline constexpr std::int64_t kMaxPageSize = 1000;

struct LinkQuery {
  std::string search;
  std::string tag;
  std::string user;
  std::int64_t limit = 100;
  /// The previous page's next_cursor.
  std::string cursor;
};

struct LinkPage {
  /// Newest first.
  std::vector<LinkView> links;
  /// Empty on the last page.
  std::string next_cursor;
};

struct TokenRequest {
  std::string user;
  std::optional<TimeInput> expires;
  /// Adopts this old signature as the secret, for the YOURLS route only.
  std::optional<std::string> yourls_signature;
};

struct NewToken : Token {
  std::string secret;
};

/// All that one caller can ask, of a database or of a server alike. Failures are thrown as Error.
class Operations {
 public:
  using Created = std::variant<LinkView, Error>;

  virtual ~Operations() = default;

  /// One result for each input. A bad input fails alone.
  virtual std::vector<Created> create_links(std::span<const LinkInput> inputs) = 0;
  LinkView create_link(const LinkInput& input);

  /// Takes a key or a whole short URL, forgives as a redirect does, and counts no visit.
  virtual Resolution resolve(std::string_view pasted) = 0;

  virtual LinkPage list_links(const LinkQuery& query) = 0;

  /// These four take an exact key, or its short URL.
  virtual LinkView get_link(std::string_view key) = 0;
  virtual LinkView edit_link(std::string_view key, const LinkInput& input) = 0;
  virtual void delete_link(std::string_view key) = 0;
  virtual LinkStats link_stats(std::string_view key, std::int64_t days) = 0;

  virtual void issue_ids(const IdRequest& request, const IdSink& sink) = 0;

  virtual User add_user(std::string_view name, bool admin) = 0;
  virtual User set_admin(std::string_view name, bool admin) = 0;
  virtual std::vector<User> list_users() = 0;
  virtual void remove_user(std::string_view name) = 0;

  virtual NewToken create_token(const TokenRequest& request) = 0;
  virtual std::vector<Token> list_tokens() = 0;
  virtual void revoke_token(std::string_view id) = 0;
};

inline LinkView Operations::create_link(const LinkInput& input) {
  Created result = std::move(create_links({&input, 1}).front());
  if (const Error* error = std::get_if<Error>(&result)) throw Error(*error);
  return std::get<LinkView>(std::move(result));
}

}  // namespace shorty
