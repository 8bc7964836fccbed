#include "shorty/store/sql/sql_account_table.h"

#include <fmt/core.h>

namespace shorty {
namespace {

User read_user(SqlRow& row) { return {row.text(), row.boolean(), row.integer(), row.integer()}; }

std::string select_tokens(std::string_view rest, std::string_view more_columns = {}) {
  return fmt::format(
      "SELECT t.id, u.name, t.yourls_only, t.created_at, t.expires_at, t.parent_id{} "
      "FROM tokens t JOIN users u ON u.id = t.user_id {}",
      more_columns, rest);
}

Token read_token(SqlRow& row) {
  return {row.text(),
          row.text(),
          row.boolean() ? TokenKind::yourls : TokenKind::api,
          row.integer(),
          row.optional_integer(),
          row.text()};
}

/// It gives a row for each of the user's groups.
std::string select_bearer_token(std::string_view rest) {
  return select_tokens(
      fmt::format("LEFT JOIN group_members m ON m.user_id = u.id {} AND u.is_removed = 0", rest),
      ", u.id, u.admin, m.group_id");
}

std::optional<BearerToken> read_bearer_token(SqlConnection& sql, const std::string& query,
                                             SqlParameters parameters) {
  std::optional<BearerToken> token;
  sql.query(query, parameters, [&](SqlRow& row) {
    BearerToken read{read_token(row), row.integer(), row.boolean()};
    if (!token) token = std::move(read);
    if (const auto group_id = row.optional_integer()) token->group_ids.push_back(*group_id);
  });
  return token;
}

std::int64_t id_in(SqlRow& row) { return row.integer(); }

}  // namespace

std::optional<User> SqlAccountTable::user(std::string_view name) {
  return sql_.one(
      "SELECT name, admin, created_at, id FROM users WHERE name = ?1 AND is_removed = 0", {name},
      read_user);
}

std::vector<User> SqlAccountTable::users() {
  return sql_.all(
      "SELECT name, admin, created_at, id FROM users WHERE is_removed = 0 ORDER BY name", {},
      read_user);
}

void SqlAccountTable::put_user(const User& user) {
  sql_.send(
      "INSERT INTO users (name, admin, created_at, is_removed) VALUES (?1, ?2, ?3, 0) "
      "ON CONFLICT (name) DO UPDATE SET admin = ?2, created_at = ?3, is_removed = 0",
      {user.name, user.admin, user.created_at});
}

std::optional<std::int64_t> SqlAccountTable::id_of(std::string_view name) {
  return sql_.one("SELECT id FROM users WHERE name = ?1", {name}, id_in);
}

std::string SqlAccountTable::name_of(std::int64_t id) {
  return sql_.one("SELECT name FROM users WHERE id = ?1", {id}, text_in).value_or("");
}

void SqlAccountTable::enrol(std::string_view name, bool member, UnixMs now) {
  sql_.send(
      "INSERT INTO users (name, admin, created_at, is_removed) VALUES (?1, 0, ?2, ?3) ON CONFLICT "
      "(name) DO UPDATE SET created_at = ?2, is_removed = 0 WHERE users.is_removed > ?3",
      {name, now, !member});
}

void SqlAccountTable::remove_user(std::string_view name) {
  for (const Token& token : sql_.all(select_tokens("WHERE u.name = ?1"), {name}, read_token)) {
    remove_token(token.id);
  }
  sql_.send("DELETE FROM group_members WHERE user_id = (SELECT id FROM users WHERE name = ?1)",
            {name});
  sql_.send("UPDATE users SET is_removed = 1, admin = 0 WHERE name = ?1", {name});
}

std::vector<std::int64_t> SqlAccountTable::removed_users(std::string_view name_start) {
  return sql_.all("SELECT id FROM users WHERE is_removed = 1 AND instr(name, ?1) = 1", {name_start},
                  id_in);
}

void SqlAccountTable::rename_user(std::int64_t id, std::string_view name) {
  sql_.send("UPDATE users SET name = ?2 WHERE id = ?1", {id, name});
}

void SqlAccountTable::pass_on_deleted_links(std::int64_t from_id, std::int64_t to_id) {
  for (const char* update :
       {"UPDATE links SET user_id = ?2 WHERE user_id = ?1 AND deleted_at IS NOT NULL",
        "UPDATE retired_keys SET user_id = ?2 WHERE user_id = ?1",
        "UPDATE events SET owner_id = ?2 WHERE owner_id = ?1"}) {
    sql_.send(update, {from_id, to_id});
  }
}

std::vector<std::int64_t> SqlAccountTable::group_ids_of(std::int64_t user_id) {
  return sql_.all("SELECT group_id FROM group_members WHERE user_id = ?1", {user_id}, id_in);
}

std::optional<BearerToken> SqlAccountTable::token(std::string_view secret_hash) {
  static const std::string query = select_bearer_token("WHERE t.secret_hash = ?1");
  return read_bearer_token(sql_, query, {secret_hash});
}

std::vector<Token> SqlAccountTable::tokens(std::optional<std::int64_t> user_id) {
  return sql_.all(select_tokens("WHERE t.user_id = ?1 OR ?1 < 0 ORDER BY t.created_at, t.id"),
                  {user_id.value_or(-1)}, read_token);
}

void SqlAccountTable::insert_token(const Token& token, std::string_view secret_hash) {
  sql_.send(
      "INSERT INTO tokens (id, user_id, secret_hash, yourls_only, created_at, expires_at, "
      "parent_id) VALUES (?1, (SELECT id FROM users WHERE name = ?2), ?3, ?4, ?5, ?6, ?7)",
      {token.id, token.user, secret_hash, token.kind == TokenKind::yourls, token.created_at,
       token.expires_at, SqlValue::null_if_empty(token.parent_id)});
  sql_.send(
      "INSERT INTO properties (name, value) VALUES ('had-token', 'true') ON CONFLICT DO NOTHING",
      {});
}

void SqlAccountTable::remove_token(std::string_view id) {
  for (const std::string& child :
       sql_.all("SELECT id FROM tokens WHERE parent_id = ?1", {id}, text_in)) {
    remove_token(child);
  }
  sql_.send("DELETE FROM sessions WHERE token_id = ?1", {id});
  sql_.send("DELETE FROM tokens WHERE id = ?1", {id});
}

bool SqlAccountTable::ever_had_token() {
  return sql_.integer("SELECT 1 FROM properties WHERE name = 'had-token'") != 0;
}

std::optional<BearerToken> SqlAccountTable::session_token(std::string_view secret_hash,
                                                          UnixMs now) {
  static const std::string query = select_bearer_token(
      "JOIN sessions s ON s.token_id = t.id WHERE s.secret_hash = ?1 AND s.expires_at > ?2");
  return read_bearer_token(sql_, query, {secret_hash, now});
}

void SqlAccountTable::insert_session(std::string_view secret_hash, std::string_view token_id,
                                     UnixMs expires_at, int kept) {
  sql_.send(
      "DELETE FROM sessions WHERE token_id = ?1 AND secret_hash NOT IN (SELECT secret_hash FROM "
      "sessions WHERE token_id = ?1 ORDER BY expires_at DESC LIMIT ?2)",
      {token_id, kept - 1});
  sql_.send("INSERT INTO sessions (secret_hash, token_id, expires_at) VALUES (?1, ?2, ?3)",
            {secret_hash, token_id, expires_at});
}

void SqlAccountTable::remove_session(std::string_view secret_hash) {
  sql_.send("DELETE FROM sessions WHERE secret_hash = ?1", {secret_hash});
}

}  // namespace shorty
