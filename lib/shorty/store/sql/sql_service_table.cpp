#include "shorty/store/sql/sql_service_table.h"

namespace shorty {

std::optional<std::string> SqlServiceTable::property(std::string_view name) {
  return sql_.one("SELECT value FROM properties WHERE name = ?1", {name},
                  [](SqlRow& row) { return row.text(); });
}

void SqlServiceTable::put_property(std::string_view name, std::string_view value) {
  sql_.send(
      "INSERT INTO properties (name, value) VALUES (?1, ?2) "
      "ON CONFLICT (name) DO UPDATE SET value = ?2",
      {name, value});
}

void SqlServiceTable::hold_request(std::string_view key) {
  if (sql_.engine() == SqlEngine::sqlite) return;
  sql_.send("SELECT pg_advisory_xact_lock(hashtextextended(?1, 0))", {key});
}

std::optional<RememberedRequest> SqlServiceTable::request(std::string_view key) {
  return sql_.one("SELECT request_hash, link_id, made_at FROM idempotent_requests WHERE key = ?1",
                  {key}, [](SqlRow& row) {
                    return RememberedRequest{row.text(), row.integer(), row.integer()};
                  });
}

void SqlServiceTable::put_request(std::string_view key, const RememberedRequest& request) {
  sql_.send(
      "INSERT INTO idempotent_requests (key, request_hash, link_id, made_at) "
      "VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (key) DO UPDATE SET request_hash = ?2, link_id = ?3, made_at = ?4",
      {key, request.request_hash, request.link_id, request.made_at});
}

void SqlServiceTable::forget_requests_before(UnixMs time) {
  sql_.send(
      "DELETE FROM idempotent_requests WHERE key IN (SELECT key FROM idempotent_requests WHERE "
      "made_at < ?1 ORDER BY made_at LIMIT 20)",
      {time});
}

}  // namespace shorty
