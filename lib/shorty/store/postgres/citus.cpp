#include "shorty/store/postgres/citus.h"

#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty::postgres {
namespace {

struct ShardedTable {
  std::string_view name;
  std::string_view column;
};

/// The first sets the shards of the rest.
constexpr auto kShardedTables = std::to_array<ShardedTable>({{"links", "id"},
                                                             {"link_tags", "link_id"},
                                                             {"visit_totals", "link_id"},
                                                             {"visit_counts", "link_id"},
                                                             {"visit_batches", "link_id"},
                                                             {"redirects", "stem"},
                                                             {"retired_keys", "stem"}});

// It has rows only inside a transaction; see sharded_visits.h.
constexpr std::string_view kMakeVisitBatches = R"sql(
CREATE TABLE IF NOT EXISTS visit_batches (
  batch bigint,
  turn bigint,
  link_id bigint,
  day bigint NOT NULL,
  referrer text COLLATE "C" NOT NULL,
  browser text COLLATE "C" NOT NULL,
  system text COLLATE "C" NOT NULL,
  country text COLLATE "C" NOT NULL,
  rule smallint NOT NULL,
  visits bigint NOT NULL,
  PRIMARY KEY (batch, turn, link_id)
))sql";

Distribution present_distribution(SqlConnection& sql) {
  const auto read = [](SqlRow& row) { return Distribution{row.integer(), row.integer()}; };
  return sql
      .one(
          "SELECT count(*), count(DISTINCT groupid) FROM pg_dist_shard JOIN pg_dist_placement "
          "USING (shardid) WHERE logicalrelid = 'links'::regclass",
          {}, read)
      .value_or(Distribution());
}

void spread(SqlConnection& sql, const ShardedTable& table) {
  sql.execute(
      "SELECT create_distributed_table(?1::regclass, ?2, colocate_with => ?3)",
      {table.name, table.column, std::string_view(table.name == "links" ? "none" : "links")});
}

}  // namespace

void require_citus(SqlConnection& sql, const std::string& name) {
  const auto lacks = [&](std::string_view rows) {
    return sql.integer(fmt::format("SELECT count(*) FROM {}", rows)) == 0;
  };
  const auto refuse = [&](std::string_view cause) {
    fail(ErrorCode::unavailable, "the database {} {}; see shorty-sharding(7)", quote(name), cause);
  };
  if (lacks("pg_available_extensions WHERE name = 'citus'")) {
    refuse("is on a server without Citus; install that extension there and on each worker");
  }
  if (lacks("pg_settings WHERE name = 'citus.shard_count'")) {
    refuse(
        "is on a server that has not loaded Citus; put citus first in shared_preload_libraries, "
        "and restart it");
  }
  if (lacks("pg_extension WHERE extname = 'citus'")) {
    refuse(
        "lacks the extension; as a superuser, run CREATE EXTENSION citus in it and on each worker");
  }
  if (!lacks("pg_dist_local_group WHERE groupid != 0")) {
    refuse("is a worker; give --db the coordinator");
  }
  if (lacks("pg_dist_node WHERE groupid = 0")) {
    refuse(
        "does not know its own address; as a superuser, run SELECT "
        "citus_set_coordinator_host('HOST', PORT)");
  }
  if (lacks("pg_dist_node WHERE groupid != 0 AND isactive AND shouldhaveshards")) {
    refuse("has no workers; as a superuser, run SELECT citus_add_node('HOST', PORT) for each");
  }
  // Citus would try to pass the role on to the workers, which only a superuser may.
  if (lacks("pg_roles r WHERE rolname = current_user AND (rolsuper OR EXISTS (SELECT FROM "
            "pg_dist_object WHERE classid = 'pg_authid'::regclass AND objid = r.oid))")) {
    refuse(
        "has not told its workers of this role; as a superuser, run ALTER DATABASE NAME OWNER TO "
        "ROLE in it");
  }
}

Distribution distribute_tables(SqlConnection& sql, const std::string& name,
                               std::optional<std::int64_t> shard_count) {
  const std::int64_t shards = present_distribution(sql).shards;
  if (shards > 0 && shard_count.value_or(shards) != shards) {
    fail(ErrorCode::conflict, "the database {} has {} shards already; see shorty-sharding(7)",
         quote(name), shards);
  }
  // Each would wait for the other.
  if (sql.integer("SELECT 1 FROM pg_stat_progress_create_index WHERE datname = current_database() "
                  "AND relid = 'links'::regclass") != 0) {
    fail(ErrorCode::unavailable, "the database {} is still indexing its links; try again later",
         quote(name));
  }
  if (shard_count)
    sql.execute("SELECT set_config('citus.shard_count', ?1::text, true)", {shard_count});
  std::vector<ShardedTable> left;
  for (const ShardedTable& table : kShardedTables) {
    if (sql.integer("SELECT 1 FROM pg_dist_partition WHERE logicalrelid = to_regclass(?1) AND "
                    "partmethod = 'h'",
                    {table.name}) == 0) {
      left.push_back(table);
    }
  }
  if (!left.empty()) {
    sql.execute(kMakeVisitBatches, {});
    // Shards move by logical replication, which must be able to name a row.
    sql.execute("ALTER TABLE redirects REPLICA IDENTITY USING INDEX redirects_by_key", {});
    for (const ShardedTable& table : left) spread(sql, table);
    sql.execute("SELECT create_distributed_function('instr(text, text)')", {});
    sql.execute("CREATE TABLE IF NOT EXISTS two_phase_commits (unused integer)", {});
    sql.execute("SELECT citus_add_local_table_to_metadata('two_phase_commits')", {});
  }
  // Last, since it stops readers too.
  for (const ShardedTable& table : left) {
    sql.execute("SELECT truncate_local_data_after_distributing_table(?1::regclass)", {table.name});
  }
  Distribution result = present_distribution(sql);
  result.is_new = !left.empty();
  return result;
}

}  // namespace shorty::postgres
