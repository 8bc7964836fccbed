#include "shorty/store/postgres/postgres.h"

#include <deque>

#include "shorty/base/concurrency/pool.h"
#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/postgres/citus.h"
#include "shorty/store/postgres/copy.h"
#include "shorty/store/postgres/postgres_connection.h"
#include "shorty/store/postgres/schema.h"
#include "shorty/store/sql/group_commit.h"
#include "shorty/store/sql/sql_key_table.h"

namespace shorty {
namespace {

constexpr std::size_t kReaders = 4;
constexpr std::size_t kBriefReaders = 8;

/// One scope's connection, shared by this process's writers.
struct Writer {
  Writer(PostgresEndpoint& endpoint, WriteScope scope)
      : connection(endpoint, scope), commits([this]() -> SqlWriter& { return connection; }) {}

  PostgresConnection connection;
  GroupCommit commits;
};

class Database final : public PostgresDatabase {
 public:
  Database(const PostgresSettings& settings, Clock& clock)
      : endpoint_(settings, clock),
        vetting_(clock, "the replica " + quote(endpoint_.url.name())),
        identity_(settings.identity),
        readers_(kReaders, [this] { return open_reader(); }),
        brief_readers_(kBriefReaders, [this] { return open_reader(); }) {
    for (const WriteScope scope : {WriteScope::general, WriteScope::new_links, WriteScope::visits,
                                   WriteScope::ids, WriteScope::links, WriteScope::accounts}) {
      writers_.emplace_back(endpoint_, scope);
    }
  }

  void read(const Work& work) override { read_from(readers_, work); }
  void read_briefly(const Work& work) override { read_from(brief_readers_, work); }

  void write(WriteScope scope, const Work& work) override {
    if (!has_schema()) migrate();
    writer(scope).commits.write(work);
  }

  void read_snapshot(const Work& work) override {
    if (!has_schema()) return read_as_empty(name(), endpoint_.clock, work);
    readers_.lend([&](PostgresConnection& sql) { sql.in_snapshot([&] { work(sql); }); });
  }

  DatedRows lasting_rows(const KeyRange& range) override {
    // A row's transaction number has only 32 bits, so it is counted from the mark.
    static const KeyRangeQuery query(
        ", (SELECT position FROM settled), (SELECT ((r.xmin::text::bigint - before_transaction) & "
        "4294967295 >= pg_snapshot_xmax(pg_current_snapshot())::text::bigint - "
        "before_transaction)::int FROM settled)");
    DatedRows copy;
    if (is_sharded()) return copy;
    bool lasts = true;
    read_briefly([&](SqlConnection& sql) {
      query.run(sql, range, [&](KeyRow&& key, SqlRow& more) {
        copy.rows.push_back(std::move(key));
        copy.read_at = more.integer();
        lasts &= more.boolean();
      });
    });
    return lasts ? copy : DatedRows();
  }

  /// On Citus, one worker may be down while the others take their links.
  [[nodiscard]] bool fails_as_a_whole() const override { return !is_sharded(); }

  void require_moving_commits() override {
    brief_readers_.lend([](PostgresConnection& sql) { sql.require_moving_commits(); });
  }

  [[nodiscard]] const std::string& name() const override { return endpoint_.url.name(); }

  std::string identity() override {
    if (!has_schema()) migrate();
    const std::scoped_lock lock(mutex_);
    return identity_;
  }

  bool has_replayed_all() override {
    return brief_readers_.lend([](SqlConnection& sql) {
      return sql.integer(
                 "SELECT count(*) WHERE pg_is_in_recovery() AND "
                 "pg_last_wal_replay_lsn() >= pg_last_wal_receive_lsn()") > 0;
    });
  }

  CheckReport check() override {
    if (!has_schema()) throw no_database(name());
    CheckReport report;
    readers_.lend([&](PostgresConnection& sql) {
      const auto verify = [&] {
        sql.allow_long_statements();
        report = postgres::check_schema(sql, endpoint_.clock);
        if (report.problems.empty()) report = check_consistency(sql);
      };
      sql.in_snapshot(verify, PostgresConnection::CutOffCommits::refused);
    });
    return report;
  }

  CopySummary copy_from(SqlDatabase& source) override {
    CopySummary summary;
    source.read([&](SqlConnection& from) {
      from.execute("BEGIN", {});
      write(WriteScope::general, [&](SqlConnection& to) {
        writer(WriteScope::general).connection.allow_long_statements();
        summary = postgres::copy_tables(from, to, name(), endpoint_.clock.now());
      });
      from.execute("ROLLBACK", {});
    });
    return summary;
  }

  Distribution distribute(std::optional<std::int64_t> shard_count) override {
    readers_.lend([&](SqlConnection& sql) { postgres::require_citus(sql, name()); });
    Distribution distribution;
    write(WriteScope::general, [&](SqlConnection& sql) {
      sql.allow_long_statements();
      distribution = postgres::distribute_tables(sql, name(), shard_count);
    });
    endpoint_.is_sharded = true;
    return distribution;
  }

  [[nodiscard]] bool is_sharded() const override { return endpoint_.is_sharded; }

 private:
  Writer& writer(WriteScope scope) { return writers_[static_cast<std::size_t>(scope)]; }

  void read_from(Pool<PostgresConnection>& pool, const Work& work) {
    if (!has_schema()) return read_as_empty(name(), endpoint_.clock, work);
    pool.lend(work);
  }

  std::unique_ptr<PostgresConnection> open_reader() {
    auto reader = std::make_unique<PostgresConnection>(endpoint_, std::nullopt);
    reader->open();
    return reader;
  }

  /// Migrates one that is there, but creates none.
  bool has_schema() {
    if (endpoint_.has_schema) return true;
    if (endpoint_.use == PostgresSettings::Use::replica) {
      vetting_.attempt([&] { vet_replica(); });
    } else if (const postgres::SchemaState state = read_schema(); state.is_current()) {
      accept(state);
    } else if (state.version > 0) {
      migrate();
    }
    return endpoint_.has_schema;
  }

  postgres::SchemaState read_schema() {
    // A command has no use for a second connection.
    auto& pool = endpoint_.use == PostgresSettings::Use::command ? readers_ : brief_readers_;
    return pool.lend([&](SqlConnection& sql) { return postgres::checked_schema(sql, name()); });
  }

  void vet_replica() {
    const postgres::SchemaState state = read_schema();
    if (identity_.empty()) identity_ = state.identity;
    if (!state.is_current() || state.identity != identity_) {
      fail(ErrorCode::unavailable, "the database {} is not a replica of --db, or has not caught up",
           quote(name()));
    }
    if (is_sharded()) {
      fail(ErrorCode::unavailable, "the database {} is on Citus, so it cannot serve as a replica",
           quote(name()));
    }
    endpoint_.has_schema = true;
  }

  void accept(const postgres::SchemaState& state) {
    const std::scoped_lock lock(mutex_);
    identity_ = state.identity;
    endpoint_.has_schema = true;
  }

  void migrate() {
    postgres::SchemaState state;
    writer(WriteScope::general).commits.write([&](SqlConnection& sql) {
      writer(WriteScope::general).connection.allow_long_statements();
      state = postgres::migrate(sql, name());
    });
    accept(state);
    if (state.awaits_search_index) start_search_index();
  }

  /// Searches work without it, and writes go on beside it.
  void start_search_index() {
    constexpr std::int64_t kWaitMs = 500;
    try {
      PostgresConnection sql(endpoint_, std::nullopt);
      const std::string definition =
          sql.one("SELECT search_index(), set_config('maintenance_work_mem', '256MB', false)", {},
                  text_in)
              .value_or("");
      if (definition.empty() ||
          sql.leave_running("CREATE INDEX CONCURRENTLY IF NOT EXISTS " + definition, kWaitMs)) {
        return;
      }
      log(LogLevel::info,
          fmt::format("the database {} is ready, and goes on indexing its links for searches",
                      quote(name())));
    } catch (const Error& error) {
      log(LogLevel::warn,
          fmt::format("searches have no index until you run SELECT shorty.index_searches(): {}",
                      error.what()));
    }
  }

  PostgresEndpoint endpoint_;
  Circuit vetting_;
  std::mutex mutex_;
  std::string identity_;
  Pool<PostgresConnection> readers_;
  Pool<PostgresConnection> brief_readers_;
  /// By scope.
  std::deque<Writer> writers_;
};

}  // namespace

std::unique_ptr<PostgresDatabase> open_postgres(const PostgresSettings& settings, Clock& clock) {
  return std::make_unique<Database>(settings, clock);
}

}  // namespace shorty
