#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// Brings the file of `writer` up to the current schema, all or nothing. An older release's
/// database is first kept beside it, as a backup named `FILE.schema-N`.
void upgrade_file(SqliteConnection& writer, Clock& clock);

/// Stands in for a file with an older schema that must stay as it is, such as a backup. It is a
/// nameless temporary file, made again whenever the original has changed. Thread-safe.
class UpgradedCopy {
 public:
  explicit UpgradedCopy(Clock& clock) : patience_{clock, 0} {}

  void read(SqliteConnection& original, const std::function<void(SqliteConnection&)>& work);

 private:
  LockPatience patience_;
  /// One read may begin another.
  std::recursive_mutex mutex_;
  int open_reads_ = 0;
  std::string original_stamp_;
  std::unique_ptr<SqliteConnection> copy_;
};

}  // namespace shorty
