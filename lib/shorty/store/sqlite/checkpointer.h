#pragma once

#include <mutex>

#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// Copies the write-ahead log into the database's file, such that no commit can start the log over
/// meanwhile: SQLite before 3.51.3 would not notice, and would later skip committed pages.
/// lib/README.md has the reasoning. A failure is ignored, since the log then keeps all.
/// Thread-safe.
class Checkpointer {
 public:
  /// `pin` is a connection to the same file, which nothing else reads through.
  explicit Checkpointer(SqliteConnection& pin) : pin_(pin) {}

  /// Acts if the log has `due_pages` after a commit on `connection`, and says whether it did.
  bool run_if_due(SqliteConnection& connection, int due_pages);

  /// Holds up other writers, and briefly waits for readers, so that all of the log is copied.
  void run_to_the_end(SqliteConnection& connection);

  /// At this many times the due size, a writer briefly waits so that the log can start over.
  static constexpr int kRestartFactor = 3;

 private:
  bool restart(SqliteConnection& connection);
  bool pin();
  void unpin();

  SqliteConnection& pin_;
  std::mutex mutex_;
  bool pinned_ = false;
  int next_restart_pages_ = 0;
};

}  // namespace shorty
