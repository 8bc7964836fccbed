#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "shorty/base/error.h"
#include "shorty/base/string_map.h"
#include "shorty/base/time/clock.h"
#include "shorty/store/sql/held_rows.h"
#include "shorty/store/sql/schema_model.h"
#include "shorty/store/sql/sql.h"
#include "shorty/store/sqlite/open_files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace shorty {

/// How long to wait for another process's lock. It can be cut short from another thread.
struct LockPatience {
  Clock& clock;
  std::atomic<std::int64_t> limit_ms;
};

/// One SQLite connection, for one thread at a time. Its errors name the file and the cause.
class SqliteConnection final : public SqlWriter {
 public:
  enum class Mode {
    read_write,
    /// For a file that cannot be written: it takes no locks and leaves nothing beside the file.
    unchanging,
    /// For reading on a full disk: unless a writer keeps the log's index, it has one in memory.
    /// While one is open, no connection of this process to the same file can write.
    private_index,
    /// A new, empty database that `path` only names in messages.
    in_memory,
    /// As in_memory, but it spills to a nameless temporary file.
    temporary,
  };

  /// The file must exist.
  SqliteConnection(std::string path, Mode mode, LockPatience& patience);

  [[nodiscard]] SqlEngine engine() const override { return SqlEngine::sqlite; }
  void query(std::string_view sql, Parameters parameters, const RowReader& read) override;
  std::int64_t execute(std::string_view sql, Parameters parameters) override;
  void add_row(std::string_view insert, Parameters row) override;
  std::int64_t execute_apart(std::string_view sql, Parameters parameters) override;

  /// Runs statements that are not worth keeping prepared.
  void run_script(const std::string& sql);

  void in_write_transaction(const std::function<void()>& work) override;
  [[nodiscard]] bool is_in_transaction() const override;
  void roll_back();
  /// From now on, a write transaction fails if another program has raised the schema past this.
  void refuse_schemas_after(int version) { newest_schema_ = version; }

  /// Switches the file to write-ahead logging, and cuts the log to `kept_pages` when it starts
  /// over. `after_commit` then ends each write transaction, and must see to checkpoints.
  void use_write_ahead_log(int kept_pages, std::function<void()> after_commit);
  /// The log's length after this connection's last commit, or zero if that wrote nothing.
  [[nodiscard]] int log_pages() const { return log_pages_; }

  /// These two are safe only as Checkpointer calls them. The second waits a moment for each lock,
  /// and then for as long as `may_give_up` is false. It is true if the log can now start over.
  void checkpoint_beside_writers();
  bool checkpoint_for_restart(std::function<bool()> may_give_up);

  /// Reads the file through memory, where a read that fails ends the process; see bus_error.h.
  void map_file();

  /// Whether closing may move a leftover write-ahead log into the file.
  void set_checkpoint_on_close(bool enabled);

  /// Replaces this database with a snapshot of `source`, whose writers do not wait for it.
  void copy_from(SqliteConnection& source);

  [[nodiscard]] OpenFiles files() const { return OpenFiles(handle_.get()); }
  [[nodiscard]] bool is_unchanging() const { return mode_ == Mode::unchanging; }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  sqlite3_stmt* prepared(std::string_view sql);
  void run(std::string_view sql, Parameters parameters, const RowReader& read);
  void write_held_rows();
  void check(int status) const;
  bool keep_waiting(int attempt);

  const std::string path_;
  const Mode mode_;
  LockPatience& patience_;
  std::int64_t waiting_since_ms_ = 0;
  int log_pages_ = 0;
  std::optional<int> newest_schema_;
  std::function<void()> after_commit_;
  std::function<bool()> checkpoint_may_give_up_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  StringMap<Statement> statements_;
  HeldRows held_rows_{SqlEngine::sqlite,
                      [this](std::string_view sql, Parameters rows) { run(sql, rows, nullptr); }};
};

Error not_a_shorty_database(std::string_view path);
Error full_disk(std::string_view path);
Error read_only_database(std::string_view path);

}  // namespace shorty
