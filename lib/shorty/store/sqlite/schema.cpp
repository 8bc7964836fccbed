#include "shorty/store/sqlite/schema.h"

#include <array>

#include "shorty/base/error.h"
#include "shorty/store/sql/search/search_blocks.h"
#include "shorty/store/sql/sql_id_table.h"
#include "shorty/store/sql/sql_key_table.h"

namespace shorty {
namespace {

constexpr std::int64_t kApplicationId = 0x53485254;  // "SHRT"

// One script for each version. A released one never changes. Times are Unix milliseconds.
constexpr std::array<const char*, 2> kMigrations{R"sql(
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
)sql",
                                                 R"sql(
-- A server of the release before checks the version only when it starts. Each of its writes of
-- links, accounts or visits names a table or a column that is gone after this, and so fails.
ALTER TABLE users RENAME COLUMN removed TO is_removed; -- also for an actor who never was a user
DROP TABLE link_keys;
DROP TABLE key_changes;

CREATE TABLE domains (
  id INTEGER PRIMARY KEY,
  host TEXT NOT NULL UNIQUE,
  url TEXT NOT NULL,
  home TEXT NOT NULL,
  not_found TEXT NOT NULL,
  gone TEXT NOT NULL,
  fallback INTEGER NOT NULL,
  is_removed INTEGER NOT NULL -- the row stays, for its deleted links
);
INSERT INTO domains VALUES (0, '', '', '', '', '', 0, 0); -- the default domain

ALTER TABLE tokens ADD COLUMN parent_id TEXT; -- the token that a member made this one with
CREATE TABLE user_groups (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  is_removed INTEGER NOT NULL -- the row stays, so that no later group gets its links
);
CREATE UNIQUE INDEX user_groups_by_name ON user_groups (name) WHERE is_removed = 0;
CREATE TABLE group_members (
  user_id INTEGER NOT NULL REFERENCES users,
  group_id INTEGER NOT NULL REFERENCES user_groups,
  by_provider INTEGER NOT NULL, -- then the next sign-in may take it away
  PRIMARY KEY (user_id, group_id)
) WITHOUT ROWID;
CREATE TABLE identities ( -- people as an OpenID Connect provider knows them
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  user_id INTEGER NOT NULL REFERENCES users,
  last_sign_in INTEGER NOT NULL,
  PRIMARY KEY (issuer, subject)
) WITHOUT ROWID;

ALTER TABLE links ADD COLUMN domain_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
ALTER TABLE links ADD COLUMN deleted_at INTEGER;
ALTER TABLE links ADD COLUMN confirm INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN replace_query INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN path_template TEXT;
ALTER TABLE links ADD COLUMN rules TEXT; -- one a line
ALTER TABLE links ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN group_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX links_by_domain ON links (domain_id) WHERE domain_id != 0;
CREATE INDEX links_open_to_others ON links (id) WHERE shared = 1 OR group_id != 0;
CREATE INDEX links_by_shared_alias ON links (domain_id, alias)
  WHERE shared != 0 AND alias IS NOT NULL AND deleted_at IS NULL;
CREATE INDEX links_deleted ON links (id, deleted_at) WHERE deleted_at IS NOT NULL;
CREATE TABLE search_blocks ( -- see SearchBlocks
  first_id INTEGER PRIMARY KEY,
  last_id INTEGER NOT NULL,
  grams BLOB NOT NULL
);
CREATE TABLE link_targets ( -- see TargetIndex
  hash INTEGER NOT NULL,
  link_id INTEGER NOT NULL,
  PRIMARY KEY (hash, link_id)
) WITHOUT ROWID;
INSERT INTO link_targets SELECT target_hash, id FROM links ORDER BY 1, 2;
DROP INDEX IF EXISTS links_by_target;
CREATE TABLE target_slices (slice INTEGER PRIMARY KEY, last_id INTEGER NOT NULL);
INSERT INTO target_slices SELECT column1, (SELECT coalesce(max(id), 0) FROM links)
  FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7));

-- One row for each key of a link that is not deleted. The rows are appended, and only their narrow
-- index is written in random order. Wide rows in that order would make bulk writes far slower.
CREATE TABLE redirects (
  stem INTEGER NOT NULL, -- this and branch are the KeyPlace
  branch INTEGER NOT NULL,
  domain_id INTEGER NOT NULL REFERENCES domains,
  key TEXT NOT NULL,
  link_id INTEGER NOT NULL REFERENCES links,
  is_alias INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  record TEXT NOT NULL
);
CREATE TABLE retired_keys (
  stem INTEGER NOT NULL,
  branch INTEGER NOT NULL,
  domain_id INTEGER NOT NULL REFERENCES domains,
  key TEXT NOT NULL,
  link_id INTEGER NOT NULL,
  is_alias INTEGER NOT NULL,
  user_id INTEGER NOT NULL REFERENCES users,
  turn INTEGER NOT NULL, -- rises among the rows of one place, whatever the clocks say
  PRIMARY KEY (stem, branch, domain_id, key, link_id)
) WITHOUT ROWID;

CREATE TABLE events (
  position INTEGER PRIMARY KEY,
  link_id INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  made_at INTEGER NOT NULL,
  actor_id INTEGER NOT NULL REFERENCES users,
  action INTEGER NOT NULL, -- as the enum Action numbers them
  notice INTEGER,
  domain_id INTEGER, -- this and owner_id once the link is erased
  owner_id INTEGER,
  keys TEXT, -- one a line
  changes TEXT
);
CREATE INDEX events_by_link ON events (link_id, revision);
CREATE UNIQUE INDEX events_by_notice ON events (notice) WHERE notice IS NOT NULL;
CREATE TABLE link_log (
  pruned_through INTEGER NOT NULL,
  pruned_notices INTEGER NOT NULL, -- the last notice at that time
  domains_version INTEGER NOT NULL
);
INSERT INTO link_log VALUES (0, 0, 0);

ALTER TABLE visit_counts RENAME TO old_visit_counts;
CREATE TABLE visit_counts (
  link_id INTEGER NOT NULL REFERENCES links,
  day INTEGER NOT NULL, -- since 1970, in UTC
  referrer TEXT NOT NULL,
  browser TEXT NOT NULL, -- empty for bots
  system TEXT NOT NULL,
  country TEXT NOT NULL,
  rule INTEGER NOT NULL,
  visits INTEGER NOT NULL,
  PRIMARY KEY (link_id, day, referrer, browser, system, country, rule)
) WITHOUT ROWID;
INSERT INTO visit_counts
  SELECT link_id, day, referrer, browser, system, '', 0, count FROM old_visit_counts;
DROP TABLE old_visit_counts;

-- A report skips the links whose counts are too old or too few to matter.
ALTER TABLE visit_totals ADD COLUMN last_day INTEGER NOT NULL DEFAULT 0; -- of any count
ALTER TABLE visit_totals ADD COLUMN counted INTEGER NOT NULL DEFAULT 0; -- visits ever given a day
INSERT INTO visit_totals
  SELECT link_id, 0, 0, max(day), sum(CASE WHEN browser != '' THEN visits ELSE 0 END)
  FROM visit_counts GROUP BY link_id
  ON CONFLICT (link_id) DO UPDATE SET last_day = excluded.last_day, counted = excluded.counted;
-- A day's rows add up to its visit_counts, those of deleted links included.
CREATE TABLE day_totals (
  day INTEGER NOT NULL,
  part INTEGER NOT NULL, -- imports add to 1 and all else to 0, so that neither waits for the other
  visits INTEGER NOT NULL,
  bots INTEGER NOT NULL,
  PRIMARY KEY (day, part)
) WITHOUT ROWID;
INSERT INTO day_totals
  SELECT day, 0, sum(CASE WHEN browser != '' THEN visits ELSE 0 END),
         sum(CASE WHEN browser = '' THEN visits ELSE 0 END) FROM visit_counts GROUP BY day;
CREATE TABLE misses (
  day INTEGER NOT NULL,
  domain_id INTEGER NOT NULL REFERENCES domains,
  key TEXT NOT NULL, -- empty for those that did not fit
  visits INTEGER NOT NULL,
  bots INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  PRIMARY KEY (day, domain_id, key)
) WITHOUT ROWID;
)sql"};

/// The rows of keys are made from the links, once all scripts have run. Their index comes last,
/// when it can be sorted at once.
void add_redirects(SqliteConnection& connection, const MigrationProgress& progress) {
  const std::int64_t links = connection.integer("SELECT count(*) FROM links");
  if (links > 0) {
    fill_redirects(connection, [&](std::int64_t done) {
      if (progress) progress(done, links);
    });
  }
  connection.run_script(
      "CREATE UNIQUE INDEX redirects_by_key ON redirects (stem, branch, domain_id, key)");
}

}  // namespace

int current_schema_version() { return static_cast<int>(kMigrations.size()); }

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
    throw newer_database(connection.path(), version);
  }
  return static_cast<int>(version);
}

void migrate(SqliteConnection& connection, UnixMs now, const MigrationWatcher& watcher) {
  connection.in_write_transaction([&] {
    const int version = checked_schema_version(connection);
    if (version == current_schema_version()) return;
    if (version > 0 && watcher.before_upgrade) watcher.before_upgrade(version);
    for (auto next = static_cast<std::size_t>(version); next < kMigrations.size(); ++next) {
      connection.run_script(kMigrations.at(next));
    }
    if (version < 2) {
      add_redirects(connection, watcher.progress);
      SearchBlocks(connection).fill();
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

std::vector<std::string> common_schema_parts(Clock& clock) {
  std::vector<std::string> parts;
  read_as_empty("a new database", clock, [&](SqlConnection& model) {
    model.query(
        "SELECT tbl_name, 'index ' || name FROM sqlite_master WHERE type = 'index' AND "
        "sql NOT NULL UNION ALL "
        "SELECT m.name, 'column ' || m.name || '.' || c.name FROM sqlite_master m, "
        "pragma_table_info(m.name) c WHERE m.type = 'table'",
        {}, [&](SqlRow& row) {
          const std::string table = row.text();
          if (!is_only_sqlites(table)) parts.push_back(row.text());
        });
  });
  return parts;
}

}  // namespace shorty
