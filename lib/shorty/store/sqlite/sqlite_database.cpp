#include "shorty/store/sqlite/sqlite_database.h"

#include "shorty/base/log.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

using Mode = SqliteConnection::Mode;

// Each one holds descriptors and a page cache.
constexpr std::size_t kMaxIdleReaders = 16;

}  // namespace

SqliteDatabase::SqliteDatabase(std::string path, Clock& clock, SqliteTuning tuning)
    : path_(std::move(path)),
      patience_{clock, kMinuteMs},
      tuning_(tuning),
      commits_([this]() -> SqlWriter& { return writer(); }) {}

std::unique_ptr<SqliteConnection> open_database_file(const std::string& path,
                                                     LockPatience& patience, int& schema_version) {
  const DatabaseFile file = inspect_database_file(path);
  const Mode mode = file.writable || file.has_log ? Mode::read_write : Mode::unchanging;
  auto connection = std::make_unique<SqliteConnection>(path, mode, patience);
  connection->set_checkpoint_on_close(!file.has_log);
  schema_version = checked_schema_version(*connection);
  connection->set_checkpoint_on_close(file.writable);
  return connection;
}

SqliteDatabase::Connection SqliteDatabase::take_reader() {
  {
    const std::scoped_lock lock(readers_mutex_);
    if (!idle_readers_.empty()) {
      Connection reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
      return reader;
    }
  }
  if (!inspect_database_file(path_).has_content) return nullptr;
  int version = 0;
  Connection reader = open_database_file(path_, patience_, version);
  if (version == 0) return nullptr;
  if (version < current_schema_version()) commits_.write([](SqlConnection& /*migrated*/) {});
  reader->run_script("PRAGMA query_only = ON; PRAGMA cache_size = -1024");
  return reader;
}

/// Holding the file's only lock, SQLite keeps the log's index in memory, and needs no disk space.
void SqliteDatabase::read_alone(const Work& work) {
  SqliteConnection reader(path_, Mode::read_write, patience_);
  reader.set_checkpoint_on_close(false);
  reader.run_script("PRAGMA locking_mode = EXCLUSIVE; PRAGMA query_only = ON");
  checked_schema_version(reader);
  work(reader);
}

void SqliteDatabase::read(const Work& work) {
  Connection reader;
  try {
    reader = take_reader();
  } catch (const Error&) {
    if (!is_disk_full(path_)) throw;
    return read_alone(work);
  }
  if (!reader) return read_as_empty(path_, patience_.clock, work);
  const auto give_back = [&] {
    // Such a connection would never notice that the file has changed after all.
    if (reader->is_unchanging()) return;
    const std::scoped_lock lock(readers_mutex_);
    if (idle_readers_.size() < kMaxIdleReaders) idle_readers_.push_back(std::move(reader));
  };
  try {
    work(*reader);
  } catch (...) {
    give_back();
    throw;
  }
  give_back();
}

SqliteConnection& SqliteDatabase::writer() {
  if (writer_) return *writer_;
  if (!inspect_database_file(path_).writable) throw read_only_database(path_);
  if (create_database_file(path_)) log(LogLevel::info, "created the database " + path_);
  int version = 0;
  Connection connection = open_database_file(path_, patience_, version);
  // Without `fullfsync`, macOS leaves a commit in the drive's cache. Zeroing freed pages, which
  // Debian turns on, costs writes.
  connection->run_script(
      "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY; "
      "PRAGMA secure_delete = FAST");
  // Each bulk commit rewrites much of the indexes, whose keys are random. A cache that holds them
  // saves reads, and a long log lets several commits share the copying of each page.
  connection->run_script(
      fmt::format("PRAGMA cache_size = -{}", tuning_.small_cache ? 16'384 : 81'920));
  connection->use_write_ahead_log(tuning_.short_log ? 4000 : 50'000);
  if (version < current_schema_version()) migrate(*connection, patience_.clock.now());
  writer_ = std::move(connection);
  return *writer_;
}

void SqliteDatabase::write(WriteScope /*scope*/, const Work& work) { commits_.write(work); }

}  // namespace shorty
