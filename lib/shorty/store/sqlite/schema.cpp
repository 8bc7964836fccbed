#include "shorty/store/sqlite/schema.h"

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/sql/sql_id_table.h"

namespace shorty {
namespace {

constexpr std::int64_t kApplicationId = 0x53485254;  // "SHRT"

// One script for each version. A released one never changes. Times are Unix milliseconds.
constexpr std::array<const char*, 1> kMigrations{R"sql(
CREATE TABLE users (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  admin INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  removed INTEGER NOT NULL -- the row stays, for the user's links
);
CREATE TABLE tokens (
  id TEXT PRIMARY KEY,
  user_id INTEGER NOT NULL REFERENCES users,
  secret_hash TEXT NOT NULL UNIQUE,
  yourls_only INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  expires_at INTEGER
) WITHOUT ROWID;
CREATE TABLE sessions (
  secret_hash TEXT PRIMARY KEY,
  token_id TEXT NOT NULL REFERENCES tokens,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE links (
  id INTEGER PRIMARY KEY, -- a Snowflake ID, so that inserts append
  generated_key TEXT,
  alias TEXT,
  other_aliases TEXT, -- one a line
  target_hash INTEGER NOT NULL,
  user_id INTEGER NOT NULL REFERENCES users,
  created_at INTEGER NOT NULL,
  starts_at INTEGER,
  expires_at INTEGER,
  max_visits INTEGER,
  redirect_status INTEGER NOT NULL,
  forward_query INTEGER NOT NULL,
  forward_path INTEGER NOT NULL,
  disabled INTEGER NOT NULL,
  password_hash TEXT,
  title TEXT,
  tags TEXT, -- one a line
  target TEXT NOT NULL
);
CREATE INDEX links_by_user ON links (user_id);
CREATE INDEX links_by_target ON links (target_hash);
CREATE TABLE link_keys (
  key TEXT PRIMARY KEY,
  link_id INTEGER NOT NULL REFERENCES links,
  folded_alias TEXT -- null for a generated key
) WITHOUT ROWID;
CREATE INDEX link_keys_by_folded_alias ON link_keys (folded_alias) WHERE folded_alias IS NOT NULL;
CREATE TABLE link_tags (
  tag TEXT NOT NULL,
  link_id INTEGER NOT NULL REFERENCES links,
  PRIMARY KEY (tag, link_id)
) WITHOUT ROWID;
CREATE TABLE key_changes (position INTEGER PRIMARY KEY, key TEXT NOT NULL);

CREATE TABLE visit_totals (
  link_id INTEGER PRIMARY KEY REFERENCES links,
  visits INTEGER NOT NULL,
  bots INTEGER NOT NULL
);
CREATE TABLE visit_counts (
  link_id INTEGER NOT NULL REFERENCES links,
  day INTEGER NOT NULL, -- since 1970, in UTC
  referrer TEXT NOT NULL,
  browser TEXT NOT NULL, -- empty for bots
  system TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (link_id, day, referrer, browser, system)
) WITHOUT ROWID;

CREATE TABLE id_state (
  secret TEXT NOT NULL,
  counter_origin INTEGER NOT NULL,
  latest_clock INTEGER NOT NULL
);
CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  taken INTEGER NOT NULL,
  step INTEGER NOT NULL,
  first_value INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE spans (
  slot INTEGER NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  taken_at INTEGER NOT NULL,
  PRIMARY KEY (slot, starts_at)
) WITHOUT ROWID;
CREATE TABLE leases (
  slot INTEGER PRIMARY KEY,
  holder INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
);

CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE idempotent_requests (
  key TEXT PRIMARY KEY,
  request_hash TEXT NOT NULL,
  link_id INTEGER NOT NULL,
  made_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX idempotent_requests_by_age ON idempotent_requests (made_at);
)sql"};

}  // namespace

int current_schema_version() { return static_cast<int>(kMigrations.size()); }

Error newer_database(std::string_view name, std::int64_t version, int known_version) {
  return {
      ErrorCode::unavailable,
      fmt::format(
          "{} has schema version {}, from a newer shorty; this one knows version {}, so upgrade it",
          quote(name), version, known_version)};
}

int checked_schema_version(SqliteConnection& connection) {
  std::int64_t application = 0;
  std::int64_t version = 0;
  bool has_tables = false;
  // One statement, so that another process's first write is seen whole or not at all.
  connection.query(
      "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_master) "
      "FROM pragma_application_id, pragma_user_version",
      {}, [&](SqlRow& row) {
        application = row.integer();
        version = row.integer();
        has_tables = row.boolean();
      });
  if (application == 0 && version == 0 && !has_tables) return 0;
  if (application != kApplicationId || version < 1) throw not_a_shorty_database(connection.path());
  if (version > current_schema_version()) {
    throw newer_database(connection.path(), version, current_schema_version());
  }
  return static_cast<int>(version);
}

void migrate(SqliteConnection& connection, UnixMs now) {
  connection.in_write_transaction([&] {
    const int version = checked_schema_version(connection);
    for (auto next = static_cast<std::size_t>(version); next < kMigrations.size(); ++next) {
      connection.run_script(kMigrations.at(next));
    }
    if (version == 0) insert_first_id_state(connection, now);
    connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      kApplicationId, current_schema_version()));
  });
}

void read_as_empty(const std::string& name, Clock& clock, const SqlDatabase::Work& work) {
  LockPatience patience{clock, 0};
  SqliteConnection empty(name, SqliteConnection::Mode::in_memory, patience);
  migrate(empty, clock.now());
  work(empty);
}

}  // namespace shorty
