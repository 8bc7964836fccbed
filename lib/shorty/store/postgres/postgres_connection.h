#pragma once

#include <atomic>
#include <optional>

#include "shorty/base/concurrency/circuit.h"
#include "shorty/store/postgres/pipeline.h"
#include "shorty/store/postgres/postgres.h"
#include "shorty/store/sql/held_rows.h"

namespace shorty {

/// What all connections to one database share.
struct PostgresEndpoint {
  PostgresEndpoint(const PostgresSettings& settings, Clock& own_clock);

  PostgresUrl url;
  const PostgresSettings::Use use;
  Clock& clock;
  /// Apart, since reads still work while commits wait for a standby.
  Circuit reads;
  Circuit writes;
  /// It was seen with the current schema. From then on, each write makes sure that it still has it.
  std::atomic<bool> has_schema{false};
  /// Each new connection and each write looks again.
  std::atomic<bool> is_sharded{false};
};

/// A connection that opens itself when it is needed, and again when it was lost. Every wait is
/// bounded. For one thread at a time.
class PostgresConnection final : public SqlWriter {
 public:
  /// It writes in `scope`, or only reads if there is none.
  PostgresConnection(PostgresEndpoint& endpoint, std::optional<WriteScope> scope);

  void open();
  [[nodiscard]] bool is_usable() const { return pipeline_ && era_ == circuit_.era(); }

  [[nodiscard]] SqlEngine engine() const override { return SqlEngine::postgresql; }
  [[nodiscard]] bool is_sharded() const override { return endpoint_.is_sharded; }
  [[nodiscard]] bool presumes_free_keys() const override { return presumes_ && !is_sharded(); }
  void query(std::string_view sql, Parameters parameters, const RowReader& read) override;
  std::int64_t execute(std::string_view sql, Parameters parameters) override;
  void send(std::string_view sql, Parameters parameters) override;
  void add_row(std::string_view insert, Parameters row) override;
  std::int64_t execute_apart(std::string_view sql, Parameters parameters) override;
  std::int64_t lowest_open_position() override;

  void in_write_transaction(const std::function<void()>& work) override;
  [[nodiscard]] bool is_in_transaction() const override { return in_transaction_ && pipeline_; }

  /// On Citus, a commit that was cut off is on only some workers, until Citus has completed it.
  enum class CutOffCommits { allowed, refused };

  /// Runs `work` on one moment of the database.
  void in_snapshot(const std::function<void()>& work,
                   CutOffCommits cut_off = CutOffCommits::allowed);

  /// For the rest of this transaction, a statement may read whole tables, and take hours.
  void allow_long_statements() override;

  /// Starts a statement without a time limit, outside any transaction. False if it is not done in
  /// `wait_ms`: the connection then closes, and the server goes on by itself.
  bool leave_running(std::string_view sql, std::int64_t wait_ms);

  /// Throws Error(unavailable) if some commit has long been waiting for a standby, or a newer
  /// shorty has upgraded the schema.
  void require_moving_commits();

 private:
  using Reply = Pipeline::Reply;

  void open_once();
  void write_once(const std::function<void()>& work);
  void queue_statement(std::string_view sql, Parameters parameters);
  void transact(const std::function<void()>& queue_begin,
                const std::function<void(const Reply& to_begin)>& work);
  void in_snapshot_of_shards(const std::function<void()>& work, CutOffCommits cut_off);
  void take_in_schema(const Reply& reply);
  Pipeline& live_pipeline();
  /// Outside a transaction, `queue` runs a second time if an idle connection turns out to be lost.
  Reply exchange(const std::function<void()>& queue);
  Reply checked(Reply reply);
  void require_storable(Parameters parameters) const;

  PostgresEndpoint& endpoint_;
  const std::optional<WriteScope> scope_;
  Circuit& circuit_;
  std::optional<Pipeline> pipeline_;
  std::uint64_t era_ = 0;
  std::int64_t timeout_ms_;
  bool in_transaction_ = false;
  bool presumes_ = false;
  HeldRows held_rows_{SqlEngine::postgresql,
                      [this](std::string_view sql, Parameters rows) { queue_statement(sql, rows); },
                      Pipeline::sends_at_once};
};

}  // namespace shorty
