#include "shorty/store/sqlite/sqlite_connection.h"

#include <sqlite3.h>

#include <cerrno>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/store/sqlite/text_search.h"

namespace shorty {
namespace {

constexpr std::int64_t kCheckpointPatienceMs = 50;

class Row final : public SqlRow {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  std::optional<std::int64_t> optional_integer() override {
    sqlite3_value* value = sqlite3_column_value(statement_, column_++);
    if (sqlite3_value_type(value) == SQLITE_NULL) return std::nullopt;
    return sqlite3_value_int64(value);
  }

  std::string text() override {
    return std::string(text_of(sqlite3_column_value(statement_, column_++)));
  }

 private:
  sqlite3_stmt* statement_;
  int column_ = 0;
};

int bind(sqlite3_stmt* statement, int number, const SqlValue& value) {
  switch (value.kind) {
    case SqlValue::Kind::integer: return sqlite3_bind_int64(statement, number, value.integer);
    case SqlValue::Kind::text:
      return sqlite3_bind_text(statement, number, value.text.empty() ? "" : value.text.data(),
                               static_cast<int>(value.text.size()), SQLITE_STATIC);
    case SqlValue::Kind::null: break;
  }
  return sqlite3_bind_null(statement, number);
}

/// As a URI, so that no path is taken for one of SQLite's special names.
std::string uri_of(const std::string& path, SqliteConnection::Mode mode) {
  if (mode == SqliteConnection::Mode::in_memory) return ":memory:";
  if (mode == SqliteConnection::Mode::temporary) return "";
  return (path.starts_with('/') ? "file://" : "file:./") +
         percent_encode(path, [](char c) { return contains("%?#", c); }) +
         (mode == SqliteConnection::Mode::unchanging      ? "?immutable=1"
          : mode == SqliteConnection::Mode::private_index ? "?readonly_shm=1"
                                                          : "");
}

}  // namespace

Error not_a_shorty_database(std::string_view path) {
  return {
      ErrorCode::unavailable,
      fmt::format("{} is not a shorty database; choose another file with --db", quote_path(path))};
}

Error full_disk(std::string_view path) {
  return {
      ErrorCode::unavailable,
      fmt::format("the disk is full, so {} cannot be written; free some space", quote_path(path))};
}

Error read_only_database(std::string_view path) {
  return {ErrorCode::unavailable,
          fmt::format("the database {} is read-only; check its permissions and its folder's",
                      quote_path(path))};
}

SqliteConnection::SqliteConnection(std::string path, Mode mode, LockPatience& patience)
    : path_(std::move(path)), mode_(mode), patience_(patience), handle_(nullptr, sqlite3_close) {
  // Memory statistics put a global lock around every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(uri_of(path_, mode).c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  check(status);
  sqlite3_busy_handler(
      handle,
      [](void* self, int attempt) {
        return static_cast<int>(static_cast<SqliteConnection*>(self)->keep_waiting(attempt));
      },
      this);
  check(add_text_search(handle));
}

bool SqliteConnection::keep_waiting(int attempt) {
  const std::int64_t now_ms = patience_.clock.steady_ms();
  if (attempt == 0) waiting_since_ms_ = now_ms;
  const std::int64_t waited_ms = now_ms - waiting_since_ms_;
  if (checkpoint_may_give_up_ ? waited_ms >= kCheckpointPatienceMs && checkpoint_may_give_up_()
                              : waited_ms >= patience_.limit_ms) {
    return false;
  }
  // SQLite's own pauses grow to 100 ms, and would miss the gaps between a bulk writer's commits.
  patience_.clock.sleep_ms(attempt < 20 ? 1 : 3);
  return true;
}

void SqliteConnection::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE || status == SQLITE_ROW) return;
  const int last_errno = errno;
  const bool from_system = status == SQLITE_IOERR || status == SQLITE_CANTOPEN;
  const int recorded_errno = sqlite3_system_errno(handle_.get());
  const int cause = recorded_errno != 0 ? recorded_errno : last_errno;
  if (status == SQLITE_FULL ||
      (from_system && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))) {
    throw full_disk(path_);
  }
  switch (status) {
    case SQLITE_NOTADB: throw not_a_shorty_database(path_);
    case SQLITE_READONLY: throw read_only_database(path_);
    case SQLITE_CORRUPT:
      fail(ErrorCode::unavailable, "the database {} is damaged; restore a backup",
           quote_path(path_));
    case SQLITE_BUSY:
      fail(ErrorCode::unavailable, "another process kept {} busy for over {}; try again",
           quote_path(path_), format_duration(patience_.limit_ms));
    default:
      fail(ErrorCode::unavailable, "cannot use the database {}: {}", quote_path(path_),
           from_system ? system_message(cause) : escape_controls(sqlite3_errmsg(handle_.get())));
  }
}

sqlite3_stmt* SqliteConnection::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end())
    return found->second.get();
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v3(handle_.get(), sql.data(), static_cast<int>(sql.size()),
                           SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  statements_.emplace(sql, Statement(statement, sqlite3_finalize));
  return statement;
}

void SqliteConnection::run(std::string_view sql, Parameters parameters, const RowReader& read) {
  const Statement running(prepared(sql), sqlite3_reset);
  int number = 0;
  int status = SQLITE_OK;
  for (const SqlValue& value : parameters) {
    if ((status = bind(running.get(), ++number, value)) != SQLITE_OK) check(status);
  }
  while ((status = sqlite3_step(running.get())) == SQLITE_ROW) {
    Row row(running.get());
    if (read) read(row);
  }
  check(status);
}

void SqliteConnection::write_held_rows() {
  if (!held_rows_.may_have_any()) return;
  // After some failures, SQLite rolls back by itself.
  is_in_transaction() ? held_rows_.write() : held_rows_.drop();
}

void SqliteConnection::query(std::string_view sql, Parameters parameters, const RowReader& read) {
  write_held_rows();
  run(sql, parameters, read);
}

std::int64_t SqliteConnection::execute(std::string_view sql, Parameters parameters) {
  write_held_rows();
  return execute_apart(sql, parameters);
}

void SqliteConnection::add_row(std::string_view insert, Parameters row) {
  is_in_transaction() ? held_rows_.add(insert, row) : run(insert, row, nullptr);
}

std::int64_t SqliteConnection::execute_apart(std::string_view sql, Parameters parameters) {
  run(sql, parameters, nullptr);
  return sqlite3_changes(handle_.get());
}

void SqliteConnection::run_script(const std::string& sql) {
  write_held_rows();
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

bool SqliteConnection::is_in_transaction() const {
  return sqlite3_get_autocommit(handle_.get()) == 0;
}

void SqliteConnection::in_write_transaction(const std::function<void()>& work) {
  log_pages_ = 0;
  execute("BEGIN IMMEDIATE", {});
  try {
    if (newest_schema_) {
      const std::int64_t version = integer("PRAGMA user_version");
      if (version > *newest_schema_) throw newer_database(path_, version);
    }
    work();
    execute("COMMIT", {});
  } catch (...) {
    roll_back();
    throw;
  }
  if (after_commit_) after_commit_();
}

void SqliteConnection::roll_back() {
  held_rows_.drop();
  if (is_in_transaction()) sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void SqliteConnection::use_write_ahead_log(int kept_pages, std::function<void()> after_commit) {
  after_commit_ = std::move(after_commit);
  // This pragma fails without calling the busy handler when two processes run it together.
  int status = SQLITE_OK;
  int attempt = 0;
  do {
    status = sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  } while (status == SQLITE_BUSY && keep_waiting(attempt++));
  check(status);
  run_script(fmt::format("PRAGMA journal_size_limit = {}", kept_pages * 4096));
  // This takes the place of SQLite's own checkpoints after commits.
  sqlite3_wal_hook(
      handle_.get(),
      [](void* self, sqlite3* /*handle*/, const char* /*name*/, int log_pages) {
        static_cast<SqliteConnection*>(self)->log_pages_ = log_pages;
        return SQLITE_OK;
      },
      this);
}

void SqliteConnection::checkpoint_beside_writers() {
  sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
}

bool SqliteConnection::checkpoint_for_restart(std::function<bool()> may_give_up) {
  checkpoint_may_give_up_ = std::move(may_give_up);
  const int status =
      sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_RESTART, nullptr, nullptr);
  checkpoint_may_give_up_ = nullptr;
  return status == SQLITE_OK;
}

void SqliteConnection::copy_from(SqliteConnection& source) {
  sqlite3_backup* copy = sqlite3_backup_init(handle_.get(), "main", source.handle_.get(), "main");
  if (copy == nullptr) return check(sqlite3_errcode(handle_.get()));
  // All in one step, since a copy in several starts again whenever the source is written.
  const int status = sqlite3_backup_step(copy, -1);
  const int cause = errno;
  sqlite3_backup_finish(copy);
  errno = cause;
  if (status == SQLITE_BUSY || status == SQLITE_CORRUPT) source.check(status);
  check(status);
}

void SqliteConnection::map_file() {
  run_script("PRAGMA mmap_size = 1000000000000; PRAGMA cache_size = -4096");
}

void SqliteConnection::set_checkpoint_on_close(bool enabled) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled ? 0 : 1, nullptr);
}

}  // namespace shorty
