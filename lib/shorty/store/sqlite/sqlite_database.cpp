#include "shorty/store/sqlite/sqlite_database.h"

#include <unistd.h>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/file_watch.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

using Mode = SqliteConnection::Mode;

// Each one holds descriptors and a page cache.
constexpr std::size_t kMaxIdleReaders = 16;

// Far longer than another connection takes to open the log and its index, or to fail to.
constexpr std::int64_t kOpeningMs = 2 * kSecondMs;

/// Repeats `attempt` until it is true. False if that takes longer than any opening.
bool outwait_opening(Clock& clock, const std::function<bool()>& attempt) {
  const std::int64_t deadline_ms = clock.steady_ms() + kOpeningMs;
  while (!attempt()) {
    if (clock.steady_ms() >= deadline_ms) return false;
    clock.sleep_ms(2);
  }
  return true;
}

/// SQLite would start a second log, and the two would overwrite each other's pages in the file.
void refuse_if_log_was_taken_away(const SqliteConnection& unread, Clock& clock) {
  const OpenFiles files = unread.files();
  const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
  if (outwait_opening(clock, [&] {
        return (exists(files.log_path()) && exists(files.index_path())) ||
               !files.header().uses_log || !files.has_other_readers();
      })) {
    return;
  }
  fail(ErrorCode::unavailable,
       "another process still uses {}, whose -wal or -shm file was deleted or moved; stop it first",
       quote_path(unread.path()));
}

}  // namespace

SqliteDatabase::SqliteDatabase(std::string path, Clock& clock, SqliteTuning tuning)
    : path_(std::move(path)),
      patience_{clock, kMinuteMs},
      tuning_(tuning),
      commits_([this]() -> SqlWriter& { return writer(); }) {}

SqliteDatabase::~SqliteDatabase() {
  try {
    if (writer_) require_intact(writer_.get());
  } catch (const std::exception&) {
    // The loss is logged, and what could be saved is.
  }
}

void SqliteDatabase::require_intact(SqliteConnection* idle) {
  if (FileWatch* watch = watch_) watch->require_intact(idle);
}

void SqliteDatabase::require_lately_intact(SqliteConnection& idle) {
  if (FileWatch* watch = watch_) watch->require_lately_intact(idle, patience_.clock.steady_ms());
}

void SqliteDatabase::require_moving_commits() {
  require_intact();
  read_as_stored([](SqliteConnection& reader) { checked_schema_version(reader); });
}

/// Throws Error(unavailable), leaving the file untouched, if it is foreign or newer.
SqliteDatabase::Connection SqliteDatabase::open(int& schema_version) {
  std::unique_lock first(first_open_, std::defer_lock);
  // The caller may itself be inside a read on a full disk, so that wait has a limit.
  while (watch_ == nullptr && !outwait_opening(patience_.clock, [&] { return first.try_lock(); })) {
    const std::shared_lock only_readers(first_open_, std::try_to_lock);
    if (only_readers && inspect_database_file(path_).has_empty_index) throw full_disk(path_);
  }
  const DatabaseFile file = inspect_database_file(path_);
  const Mode mode = file.writable || file.has_log ? Mode::read_write : Mode::unchanging;
  auto connection = std::make_unique<SqliteConnection>(path_, mode, patience_);
  if (mode == Mode::read_write) refuse_if_log_was_taken_away(*connection, patience_.clock);
  connection->set_checkpoint_on_close(!file.has_log);
  schema_version = checked_schema_version(*connection);
  connection->set_checkpoint_on_close(file.writable);
  if (first && mode == Mode::read_write) start_watching(*connection);
  return connection;
}

/// Call with `first_open_` locked.
void SqliteDatabase::start_watching(SqliteConnection& connection) {
  if (watch_ != nullptr || connection.one("PRAGMA journal_mode", {}, text_in) != "wal") return;
  auto anchor = std::make_unique<SqliteConnection>(path_, Mode::read_write, patience_);
  anchor->set_checkpoint_on_close(inspect_database_file(path_).writable);
  anchor->run_script("PRAGMA fullfsync = ON; PRAGMA user_version");
  owned_watch_ = std::make_unique<FileWatch>(std::move(anchor));
  watch_ = owned_watch_.get();
}

SqliteDatabase::Connection SqliteDatabase::take_idle_reader() {
  const std::scoped_lock lock(readers_mutex_);
  if (idle_readers_.empty()) return nullptr;
  Connection reader = std::move(idle_readers_.back());
  idle_readers_.pop_back();
  return reader;
}

SqliteDatabase::Connection SqliteDatabase::open_reader(int& schema_version) {
  require_intact();
  const DatabaseFile file = inspect_database_file(path_);
  if (!file.has_content) return nullptr;
  if (watch_ == nullptr && file.has_empty_index && is_disk_full(path_)) throw full_disk(path_);
  Connection reader = open(schema_version);
  if (schema_version == 0) return nullptr;
  reader->run_script("PRAGMA query_only = ON; PRAGMA cache_size = -1024");
  return reader;
}

SqliteDatabase::Connection SqliteDatabase::open_lasting_reader() {
  if (watch_ == nullptr) return nullptr;
  int version = 0;
  Connection reader = open_reader(version);
  const bool lasts = reader && version == current_schema_version() && !reader->is_unchanging();
  return lasts ? std::move(reader) : nullptr;
}

/// Without room for the log's index. Such readers wait neither for each other nor for a backup.
bool SqliteDatabase::read_on_full_disk(const VersionedWork& work) {
  const std::shared_lock sharing(first_open_);
  bool began = false;
  bool found = false;
  std::optional<Error> refusal;
  // While another process tries to make the index, it can be neither used nor done without.
  const bool done = outwait_opening(patience_.clock, [&] {
    try {
      SqliteConnection reader(path_, Mode::private_index, patience_);
      reader.set_checkpoint_on_close(false);
      reader.run_script("PRAGMA query_only = ON");
      // The unfinished query keeps one snapshot for all of the work.
      reader.query("SELECT count(*) FROM sqlite_master", {}, [&](SqlRow& /*row*/) {
        began = true;
        const int version = checked_schema_version(reader);
        found = version != 0;
        if (version < current_schema_version()) upgrades_on_read_ = false;
        if (found) work(reader, version);
      });
    } catch (const Error& error) {
      if (began || !inspect_database_file(path_).has_log) throw;
      refusal = error;
    }
    return began;
  });
  if (!done && refusal) throw Error(*refusal);
  return found;
}

bool SqliteDatabase::read_file(const VersionedWork& work) {
  Connection reader = take_idle_reader();
  int version = current_schema_version();
  if (!reader) {
    try {
      reader = open_reader(version);
    } catch (const Error&) {
      if (watch_ != nullptr || !is_disk_full(path_)) throw;
      return read_on_full_disk(work);
    }
    if (!reader) return false;
  }
  const auto give_back = [&] {
    // An unchanging connection would never notice that the file has changed after all.
    if (reader->is_unchanging() || version < current_schema_version()) return;
    const std::scoped_lock lock(readers_mutex_);
    if (idle_readers_.size() < kMaxIdleReaders) idle_readers_.push_back(std::move(reader));
  };
  try {
    require_lately_intact(*reader);
    work(*reader, version);
  } catch (...) {
    give_back();
    throw;
  }
  give_back();
  return true;
}

bool SqliteDatabase::upgrade_for(const SqliteConnection& reader) {
  const bool is_backup = !reader.files().header().uses_log;
  // A server or an import on a backup has restored it, and is about to write.
  if (!upgrades_on_read_ || (is_backup && !tuning_.short_log)) return false;
  if (!inspect_database_file(path_).writable) return false;
  try {
    commits_.write([](SqlConnection& /*upgraded*/) {});
    return true;
  } catch (const Error& error) {
    if (upgrades_on_read_.exchange(false)) log(LogLevel::warn, error.what());
    return false;
  }
}

void SqliteDatabase::read(const Work& work) {
  const bool found = read_file([&](SqliteConnection& reader, int version) {
    if (version == current_schema_version() || upgrade_for(reader)) return work(reader);
    upgraded_copy_.read(reader, std::cref(work));
  });
  if (!found) read_as_empty(path_, patience_.clock, work);
}

bool SqliteDatabase::read_as_stored(const FileWork& work) {
  return read_file([&](SqliteConnection& reader, int /*version*/) { work(reader); });
}

SqliteConnection& SqliteDatabase::writer() {
  if (writer_) {
    // The look that counts comes after the commit.
    require_lately_intact(*writer_);
    return *writer_;
  }
  require_intact();
  const DatabaseFile file = inspect_database_file(path_);
  if (!file.writable) throw read_only_database(path_);
  if (!file.has_content) {
    // This closes a descriptor of the file, so no connection may be taking locks on it.
    const std::scoped_lock alone(first_open_);
    if (create_database_file(path_)) log(LogLevel::info, "created the database " + path_);
  }
  int version = 0;
  Connection connection = open(version);
  // Without `fullfsync`, macOS leaves a commit in the drive's cache. Zeroing freed pages, which
  // Debian turns on, costs writes.
  connection->run_script(
      "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST");
  // Each bulk commit rewrites much of the indexes, whose keys are random. A cache that holds them
  // saves reads, and a long log lets several commits share the copying of each page.
  connection->run_script(
      fmt::format("PRAGMA cache_size = -{}", tuning_.small_cache ? 16'384 : 81'920));
  const int due_pages = tuning_.short_log ? 4000 : 50'000;
  connection->use_write_ahead_log(Checkpointer::kRestartFactor * due_pages,
                                  [this, due_pages, &sql = *connection] {
                                    FileWatch* watch = watch_;
                                    if (watch == nullptr)
                                      return;  // A file system on which SQLite keeps no log.
                                    watch->require_intact(&sql);
                                    if (watch->checkpointer().run_if_due(sql, due_pages))
                                      watch->require_intact(&sql);
                                  });
  if (watch_ == nullptr) {
    const std::scoped_lock first(first_open_);
    checked_schema_version(*connection);  // The first read opens the log.
    start_watching(*connection);
  }
  if (version < current_schema_version()) upgrade_file(*connection, patience_.clock);
  // Only now, since an upgrade sorts whole tables.
  connection->run_script("PRAGMA temp_store = MEMORY");
  connection->refuse_schemas_after(current_schema_version());
  writer_ = std::move(connection);
  return *writer_;
}

void SqliteDatabase::write(WriteScope /*scope*/, const Work& work) {
  try {
    commits_.write(work);
  } catch (const Error& error) {
    // SQLite's own words for a file that was cut meanwhile would mislead.
    if (error.code() == ErrorCode::unavailable) require_intact();
    throw;
  }
}

}  // namespace shorty
