#include "shorty/store/postgres/postgres_connection.h"

#include <algorithm>
#include <array>

#include "shorty/base/concurrency/backoff.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/postgres/citus.h"
#include "shorty/store/postgres/event_positions.h"
#include "shorty/store/sql/schema_model.h"
#include "shorty/store/sql/sql_event_table.h"

namespace shorty {
namespace {

using Status = Pipeline::Reply::Status;
using Use = PostgresSettings::Use;

struct DuplicateRow : Error {
  explicit DuplicateRow(Error error) : Error(std::move(error)) {}
};

struct Limits {
  std::int64_t answer_ms;
  /// After this the server ends a transaction whose process stands still, and frees its locks.
  std::int64_t idle_ms;
  int connect_retries;
};

Limits limits_of(Use use) {
  constexpr std::array<Limits, 3> kLimits{{{kMinuteMs, 10 * kSecondMs, 3},
                                           {5 * kSecondMs, 3 * kSecondMs, 0},
                                           {kSecondMs, kSecondMs, 0}}};
  return kLimits.at(static_cast<std::size_t>(use));
}

// Every usual query has an index, and a plan made while a table was small must not outlive that.
// A commit must reach the disks of the primary and its standby, whatever the server's default.
// On Citus, a snapshot holds only if all of a worker's shards are read through one connection.
constexpr std::string_view kSetUp = R"sql(
SELECT current_setting('server_encoding'), {}, set_config('search_path', 'shorty', false),
  set_config('statement_timeout', ?1::text, false),
  set_config('idle_in_transaction_session_timeout', ?2::text, false),
  set_config('tcp_keepalives_idle', '10', false), set_config('tcp_keepalives_interval', '2', false),
  set_config('tcp_keepalives_count', '3', false), set_config('client_min_messages', 'warning', false),
  set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
  set_config('citus.max_adaptive_executor_pool_size', ?3::text, false),
  set_config('citus.max_cached_conns_per_worker', ?3::text, false),
  set_config('citus.node_connection_timeout', (?1 / 2)::text, false),
  set_config('synchronous_commit', CASE current_setting('synchronous_commit')
             WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false))sql";

std::string_view mark_settled() {
  static const std::string text = fmt::format(
      "UPDATE settled SET before_transaction = "
      "pg_snapshot_xmin(pg_current_snapshot())::text::bigint, position = {}",
      kLastNoticeSql);
  return text;
}

constexpr std::string_view kWriteNothing = "SELECT pg_logical_emit_message(true, 'shorty', '')";

constexpr std::string_view kStalledCommits =
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event = 'SyncRep' AND query_start < now() - interval '3 seconds'";

void refuse_stalled_commits(const Pipeline::Reply& reply, const PostgresUrl& url) {
  reply.read_rows([&](SqlRow& row) {
    if (!row.boolean()) return;
    fail(ErrorCode::unavailable, "commits on the database {} are waiting for a standby",
         quote(url.name()));
  });
}

std::string_view schema_version() {
  static const std::string text =
      fmt::format("SELECT version, {} FROM shorty_schema", postgres::kIsSharded);
  return text;
}

constexpr std::int64_t kLockSpace = 0x53485254;  // "SHRT"

/// Citus commits on one server after another. So each commit shares this lock, and a snapshot takes
/// it alone for as long as it needs to begin on every worker.
constexpr std::int64_t kCommitLock = 100;

constexpr std::string_view kShardPlaces =
    "SELECT md5(string_agg(p::text, '' ORDER BY placementid)) FROM pg_dist_placement p";

constexpr std::string_view kCutOffCommits =
    "SELECT count(*) FROM run_command_on_workers('SELECT count(*) FROM pg_prepared_xacts WHERE "
    "database = current_database()') WHERE success AND result != '0'";

/// Advisory locks last until the commit is on the standby too, so notices are in commit order.
void queue_locks(Pipeline& pipeline, WriteScope scope) {
  const auto lock = [&](WriteScope which) {
    pipeline.queue("SELECT pg_advisory_xact_lock(?1::int, ?2::int)",
                   {kLockSpace, static_cast<int>(which)});
  };
  if (scope == WriteScope::general) {
    // In this order, creates go on while it waits for an edit or a batch of visits.
    for (const WriteScope part :
         {WriteScope::links, WriteScope::accounts, WriteScope::visits, WriteScope::new_links}) {
      lock(part);
    }
  } else if (scope == WriteScope::new_links) {
    pipeline.queue("SELECT pg_advisory_xact_lock_shared(?1::int, ?2::int)",
                   {kLockSpace, static_cast<int>(scope)});
  } else {
    lock(scope);
  }
  // A general write needs none, since no other that adds events can be open beside it.
  if (scope == WriteScope::links || scope == WriteScope::new_links) {
    pipeline.queue(kAnnouncePositions, {});
  }
}

std::string logged_name(Use use, std::string_view what, const PostgresUrl& url) {
  return use == Use::command ? "" : fmt::format("{} {}", what, quote(url.name()));
}

}  // namespace

PostgresEndpoint::PostgresEndpoint(const PostgresSettings& settings, Clock& own_clock)
    : url(settings.url, settings.origin, settings.use != Use::replica),
      use(settings.use),
      clock(own_clock),
      reads(clock, logged_name(use, "the database", url)),
      writes(clock, logged_name(use, "writing to the database", url)) {}

PostgresConnection::PostgresConnection(PostgresEndpoint& endpoint, std::optional<WriteScope> scope)
    : endpoint_(endpoint),
      scope_(scope),
      circuit_(scope ? endpoint.writes : endpoint.reads),
      timeout_ms_(limits_of(endpoint.use).answer_ms) {}

void PostgresConnection::open_once() {
  era_ = circuit_.era();
  pipeline_.emplace(endpoint_.url.connect(), endpoint_.clock);
  try {
    // The server gives up first, so that a slow statement does not look like a dead server.
    static const std::string set_up = fmt::format(kSetUp, postgres::kIsSharded);
    const int connections_to_a_worker = scope_ == WriteScope::visits ? 4 : 1;
    pipeline_->queue(
        set_up, {timeout_ms_ * 9 / 10, limits_of(endpoint_.use).idle_ms, connections_to_a_worker});
    checked(pipeline_->run(timeout_ms_)).read_rows([&](SqlRow& row) {
      if (const std::string encoding = row.text(); encoding != "UTF8") {
        fail(ErrorCode::unavailable, "the database {} is in {}; create one with ENCODING 'UTF8'",
             quote(endpoint_.url.name()), encoding);
      }
      endpoint_.is_sharded = row.boolean();
    });
    // Each commit that is given up on keeps its server process, so do not add to them.
    if (scope_) {
      pipeline_->queue(kStalledCommits, {});
      refuse_stalled_commits(checked(pipeline_->run(timeout_ms_)), endpoint_.url);
    }
  } catch (const Error&) {
    pipeline_.reset();
    throw;
  }
}

void PostgresConnection::open() {
  circuit_.attempt([&] {
    for (Backoff backoff({.retries = limits_of(endpoint_.use).connect_retries});;) {
      try {
        return open_once();
      } catch (const Error&) {
        const auto pause_ms = backoff.next_pause_ms();
        if (!pause_ms) throw;
        endpoint_.clock.sleep_ms(*pause_ms);
      }
    }
  });
}

Pipeline::Reply PostgresConnection::checked(Reply reply) {
  if (reply.status == Status::done) return reply;
  const std::string name = quote(endpoint_.url.name());
  if (reply.status == Status::refused) {
    const Error error(ErrorCode::unavailable,
                      fmt::format("the database {} says: {}", name, reply.message));
    if (reply.met_duplicate) throw DuplicateRow(error);
    throw Error(error);
  }
  pipeline_.reset();
  if (reply.status == Status::lost) {
    fail(ErrorCode::unavailable, "lost the database {}: {}", name, reply.message);
  }
  const Error error(
      ErrorCode::unavailable,
      fmt::format("the database {} did not answer within {} s", name, timeout_ms_ / kSecondMs));
  circuit_.trip(error);
  throw Error(error);
}

Pipeline& PostgresConnection::live_pipeline() {
  if (!pipeline_) fail(ErrorCode::unavailable, "lost the database {}", quote(endpoint_.url.name()));
  return *pipeline_;
}

Pipeline::Reply PostgresConnection::exchange(const std::function<void()>& queue) {
  if (!in_transaction_) {
    if (is_usable()) {
      queue();
      Reply reply = pipeline_->run(timeout_ms_);
      if (reply.status != Status::lost) return checked(std::move(reply));
      // Or each of the others would find out by itself, and try all hosts at the same time.
      circuit_.end_era();
    }
    pipeline_.reset();
    open();
  }
  Pipeline& pipeline = live_pipeline();
  queue();
  return checked(pipeline.run(timeout_ms_));
}

void PostgresConnection::query(std::string_view sql, Parameters parameters, const RowReader& read) {
  held_rows_.write();
  exchange([&] { queue_statement(sql, parameters); }).read_rows(read);
}

void PostgresConnection::require_storable(Parameters parameters) const {
  if (std::all_of(parameters.begin(), parameters.end(), fits_postgres)) return;
  fail(ErrorCode::unavailable, "the database {} cannot hold text with a NUL or bad UTF-8",
       quote(endpoint_.url.name()));
}

std::int64_t PostgresConnection::execute(std::string_view sql, Parameters parameters) {
  held_rows_.write();
  return execute_apart(sql, parameters);
}

std::int64_t PostgresConnection::execute_apart(std::string_view sql, Parameters parameters) {
  require_storable(parameters);
  try {
    return exchange([&] { queue_statement(sql, parameters); }).changed_rows();
  } catch (const Error&) {
    // The server now refuses all but a rollback, and would skip one that came after these.
    held_rows_.drop();
    throw;
  }
}

void PostgresConnection::send(std::string_view sql, Parameters parameters) {
  require_storable(parameters);
  held_rows_.write();
  queue_statement(sql, parameters);
}

void PostgresConnection::add_row(std::string_view insert, Parameters row) {
  // On Citus, rows that come one after another are for different shards.
  if (is_sharded()) return send(insert, row);
  require_storable(row);
  held_rows_.add(insert, row);
}

void PostgresConnection::queue_statement(std::string_view sql, Parameters parameters) {
  if (!live_pipeline().has_room_for(sql, parameters)) checked(pipeline_->run(timeout_ms_));
  pipeline_->queue(sql, parameters);
}

void PostgresConnection::transact(const std::function<void()>& queue_begin,
                                  const std::function<void(const Reply&)>& work) {
  const auto end = [&] {
    in_transaction_ = false;
    timeout_ms_ = limits_of(endpoint_.use).answer_ms;
  };
  try {
    const Reply reply = exchange(queue_begin);
    in_transaction_ = true;
    work(reply);
  } catch (...) {
    end();
    held_rows_.drop();
    if (pipeline_) pipeline_->queue("ROLLBACK", {});
    if (pipeline_ && pipeline_->run(timeout_ms_).status != Status::done) pipeline_.reset();
    throw;
  }
  end();
}

void PostgresConnection::take_in_schema(const Reply& reply) {
  reply.read_rows([&](SqlRow& row) {
    const std::int64_t version = row.integer();
    if (version > current_schema_version()) throw newer_database(endpoint_.url.name(), version);
    endpoint_.is_sharded = row.boolean();
  });
}

void PostgresConnection::in_write_transaction(const std::function<void()>& work) {
  // A generated key or a new ID is taken only if an alias or an import has come before it.
  // SqlStore has made one work of all creates, so no savepoint catches the refusal first.
  presumes_ = scope_ == WriteScope::new_links;
  try {
    write_once(work);
  } catch (const DuplicateRow&) {
    if (!presumes_free_keys()) throw;
    presumes_ = false;
    write_once(work);
  }
}

void PostgresConnection::write_once(const std::function<void()>& work) {
  const bool has_schema = endpoint_.has_schema;
  const auto queue_begin = [&] {
    pipeline_->queue("BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE", {});
    queue_locks(*pipeline_, scope_.value_or(WriteScope::general));
    // After the locks, which a migration holds until it has committed.
    if (has_schema) pipeline_->queue(schema_version(), {});
  };
  transact(queue_begin, [&](const Reply& version) {
    if (has_schema) take_in_schema(version);
    if (is_sharded()) pipeline_->queue(postgres::kAskForTwoPhases, {});
    work();
    held_rows_.write();
    // Only a transaction that has written waits for the standby. One that found its link made
    // already must wait too, since the commit that made it may have been cut off.
    const bool changes_no_link = scope_ == WriteScope::ids || scope_ == WriteScope::visits;
    queue_statement(changes_no_link ? mark_settled() : kWriteNothing, {});
    if (is_sharded()) {
      pipeline_->queue("SELECT pg_advisory_xact_lock_shared(?1::int, ?2::int)",
                       {kLockSpace, kCommitLock});
    }
    pipeline_->queue("COMMIT", {});
    Reply reply = pipeline_->run(timeout_ms_);
    // On Citus, a commit on one worker can be lost after it has happened.
    if (reply.status == Status::refused && !is_sharded()) checked(reply);
    // A cancelled wait for the standby is reported as a success with a warning.
    if (!reply.message.empty() && reply.status == Status::done) reply.status = Status::refused;
    try {
      checked(reply);
    } catch (const Error& error) {
      fail(ErrorCode::unavailable, "{}; the change may or may not be saved", error.what());
    }
  });
}

void PostgresConnection::in_snapshot_of_shards(const std::function<void()>& work,
                                               CutOffCommits cut_off) {
  const auto shard_places = [&] { return one(kShardPlaces, {}, text_in); };
  const std::optional<std::string> places = shard_places();
  // All of it travels at once, so that no commit waits for this process.
  const auto queue_begin = [&] {
    pipeline_->queue("BEGIN", {});
    pipeline_->queue("SELECT pg_advisory_lock(?1::int, ?2::int)", {kLockSpace, kCommitLock});
    pipeline_->queue("COMMIT", {});
    pipeline_->queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {});
    pipeline_->queue("SELECT count(*) FROM links WHERE id < 0", {});
    pipeline_->queue(
        fmt::format("SELECT n, pg_advisory_unlock(?1::int, ?2::int) FROM ({}) AS cut_off (n)",
                    cut_off == CutOffCommits::refused ? kCutOffCommits : "SELECT 0"),
        {kLockSpace, kCommitLock});
  };
  bool has_begun = false;
  try {
    transact(queue_begin, [&](const Reply& reply) {
      has_begun = true;
      reply.read_rows([&](SqlRow& row) {
        if (!row.boolean()) return;
        fail(ErrorCode::unavailable,
             "the database {} is still completing a commit that was cut off; try again",
             quote(endpoint_.url.name()));
      });
      work();
      execute("ROLLBACK", {});
    });
  } catch (...) {
    // The lock outlasts a rollback, but not the connection.
    if (!has_begun) pipeline_.reset();
    throw;
  }
  // A worker's snapshot shows none of the rows that came to it later.
  if (shard_places() != places) {
    fail(ErrorCode::unavailable,
         "shards of the database {} were moved while it was read; try again",
         quote(endpoint_.url.name()));
  }
}

void PostgresConnection::in_snapshot(const std::function<void()>& work, CutOffCommits cut_off) {
  if (is_sharded()) return in_snapshot_of_shards(work, cut_off);
  transact([&] { pipeline_->queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {}); },
           [&](const Reply& /*to_begin*/) {
             work();
             execute("ROLLBACK", {});
           });
}

std::int64_t PostgresConnection::lowest_open_position() {
  const auto read = [](SqlRow& row) { return row.optional_integer().value_or(INT64_MAX); };
  return one(kLowestOpenPosition, {}, read).value_or(INT64_MAX);
}

void PostgresConnection::allow_long_statements() {
  timeout_ms_ = kDayMs;
  execute(
      "SELECT set_config('statement_timeout', '0', true), set_config('enable_seqscan', 'on', true)",
      {});
}

bool PostgresConnection::leave_running(std::string_view sql, std::int64_t wait_ms) {
  execute(
      "SELECT set_config('statement_timeout', '0', false), "
      "set_config('client_connection_check_interval', '0', false)",
      {});
  pipeline_->queue(sql, {});
  const Reply reply = pipeline_->run(wait_ms);
  pipeline_.reset();
  if (reply.status != Status::timed_out) checked(reply);
  return reply.status == Status::done;
}

void PostgresConnection::require_moving_commits() {
  refuse_stalled_commits(exchange([&] { pipeline_->queue(kStalledCommits, {}); }), endpoint_.url);
  if (!endpoint_.has_schema) return;
  take_in_schema(exchange([&] { pipeline_->queue(schema_version(), {}); }));
}

}  // namespace shorty
