#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "shorty/base/error.h"
#include "shorty/base/string_map.h"
#include "shorty/base/time/clock.h"
#include "shorty/store/sql/sql.h"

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

  /// Runs statements that are not worth keeping prepared.
  void run_script(const std::string& sql);

  void in_write_transaction(const std::function<void()>& work) override;
  [[nodiscard]] bool is_in_transaction() const override;

  /// Switches the file to write-ahead logging, and moves the log into the file whenever it has
  /// that many pages.
  void use_write_ahead_log(int checkpoint_pages);

  /// Whether closing may move a leftover write-ahead log into the file.
  void set_checkpoint_on_close(bool enabled);

  /// Replaces this database with a snapshot of `source`, whose writers do not wait for it.
  void copy_from(SqliteConnection& source);

  [[nodiscard]] bool is_unchanging() const { return mode_ == Mode::unchanging; }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  sqlite3_stmt* prepared(std::string_view sql);
  void check(int status) const;
  bool keep_waiting(int attempt);
  void checkpoint_if_due(int log_pages);
  /// Past this size, the writer briefly waits for readers so that the log can start over.
  [[nodiscard]] int restart_pages() const { return 3 * checkpoint_pages_; }

  const std::string path_;
  const Mode mode_;
  LockPatience& patience_;
  std::int64_t waiting_since_ms_ = 0;
  int checkpoint_pages_ = 0;
  bool checkpointing_ = false;
  int next_restart_pages_ = 0;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  StringMap<Statement> statements_;
};

Error no_database(std::string_view path);
Error not_a_shorty_database(std::string_view path);
Error read_only_database(std::string_view path);

}  // namespace shorty
