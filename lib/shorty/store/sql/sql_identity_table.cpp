#include "shorty/store/sql/sql_identity_table.h"

namespace shorty {

std::optional<JoinedUser> SqlIdentityTable::user_of(const Identity& identity) {
  return sql_.one("SELECT user_id, last_sign_in FROM identities WHERE issuer = ?1 AND subject = ?2",
                  {identity.issuer, identity.subject}, [](SqlRow& row) {
                    return JoinedUser{row.integer(), row.integer()};
                  });
}

void SqlIdentityTable::put(const Identity& identity, const JoinedUser& user) {
  sql_.send(
      "INSERT INTO identities (issuer, subject, user_id, last_sign_in) VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (issuer, subject) DO UPDATE SET user_id = excluded.user_id, "
      "last_sign_in = excluded.last_sign_in",
      {identity.issuer, identity.subject, user.user_id, user.last_sign_in});
}

std::int64_t SqlIdentityTable::move_all(std::int64_t from_user_id, std::int64_t to_user_id) {
  return sql_.execute("UPDATE identities SET user_id = ?2 WHERE user_id = ?1",
                      {from_user_id, to_user_id});
}

std::int64_t SqlIdentityTable::remove_all(std::int64_t user_id) {
  return sql_.execute("DELETE FROM identities WHERE user_id = ?1", {user_id});
}

bool SqlIdentityTable::prolong_token(std::string_view id, UnixMs expires_at) {
  return sql_.execute("UPDATE tokens SET expires_at = ?2 WHERE id = ?1", {id, expires_at}) > 0;
}

}  // namespace shorty
