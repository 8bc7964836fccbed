#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "shorty/store/sql/group_commit.h"
#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// By default the cache of written pages is large and the log is long, which is fastest in bulk.
struct SqliteTuning {
  bool small_cache = false;
  /// No commit then has much to copy into the file, a server's on the same file included.
  bool short_log = false;
};

/// One SQLite file, opened on first use and created on first write. A file that is not a shorty
/// database, or is a newer one's, is refused untouched.
class SqliteDatabase final : public SqlDatabase {
 public:
  SqliteDatabase(std::string path, Clock& clock, SqliteTuning tuning = {});

  void read(const Work& work) override;
  /// Every write is alone, whatever its scope.
  void write(WriteScope scope, const Work& work) override;

  /// How long a write waits for another process's; a minute at first. Waits under way obey it too.
  void set_patience_ms(std::int64_t limit_ms) { patience_.limit_ms = limit_ms; }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  using Connection = std::unique_ptr<SqliteConnection>;

  /// Null if there is no file yet, or an empty one.
  Connection take_reader();
  void read_alone(const Work& work);
  SqliteConnection& writer();

  const std::string path_;
  LockPatience patience_;
  const SqliteTuning tuning_;
  std::mutex readers_mutex_;
  std::vector<Connection> idle_readers_;
  Connection writer_;
  GroupCommit commits_;
};

/// Opens a file that has content, in whichever way its permissions allow, and gives its schema's
/// version. Throws Error(unavailable), leaving the file untouched, if it is foreign or newer.
std::unique_ptr<SqliteConnection> open_database_file(const std::string& path,
                                                     LockPatience& patience, int& schema_version);

}  // namespace shorty
