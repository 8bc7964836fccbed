#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "shorty/store/sqlite/group_commit.h"

namespace shorty {

/// One SQLite file, opened on first use and created on first write. A file that is not a shorty
/// database, or is a newer one's, is refused untouched.
class SqliteDatabase final : public SqlDatabase {
 public:
  SqliteDatabase(std::string path, Clock& clock);

  void read(const Work& work) override;
  void write(const Work& work) override;

  /// How long a write waits for another process's; a minute at first. Waits under way obey it too.
  void set_patience_ms(std::int64_t limit_ms) { patience_.limit_ms = limit_ms; }

  /// These two apply if called before the first write. By default the cache of written pages is
  /// large and the log is long, which is fastest in bulk. With a short log, no commit has much to
  /// copy into the file, a server's on the same file included.
  void keep_cache_small() { cache_kib_ = 16'384; }
  void keep_log_short() { checkpoint_pages_ = 4000; }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  using Connection = std::unique_ptr<SqliteConnection>;

  Connection open(int& schema_version);
  /// Null if there is no file yet, or an empty one.
  Connection take_reader();
  void read_alone(const Work& work);
  SqliteConnection& writer();

  const std::string path_;
  LockPatience patience_;
  int cache_kib_ = 81'920;
  int checkpoint_pages_ = 50'000;
  std::mutex readers_mutex_;
  std::vector<Connection> idle_readers_;
  Connection writer_;
  GroupCommit commits_;
};

}  // namespace shorty
