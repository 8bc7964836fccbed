#include "shorty/store/sqlite/checkpointer.h"

namespace shorty {

bool Checkpointer::run_if_due(SqliteConnection& connection, int due_pages) {
  const int pages = connection.log_pages();
  if (pages < due_pages) return false;
  const std::scoped_lock lock(mutex_);
  if (pin()) connection.checkpoint_beside_writers();
  unpin();
  if (pages < kRestartFactor * due_pages) {
    next_restart_pages_ = 0;
  } else if (pages >= next_restart_pages_) {
    // A long reader, such as a backup, must not slow every commit.
    next_restart_pages_ = restart(connection) ? 0 : pages + due_pages;
  }
  return true;
}

void Checkpointer::run_to_the_end(SqliteConnection& connection) {
  const std::scoped_lock lock(mutex_);
  restart(connection);
}

/// The write lock protects this kind, and it would wait for the pin as for any reader. But SQLite
/// goes on without that lock when told to stop waiting, so the pin is taken then.
bool Checkpointer::restart(SqliteConnection& connection) {
  const bool restarted = connection.checkpoint_for_restart([this] { return pin(); });
  unpin();
  return restarted;
}

/// A reader either uses the log, which then cannot start over, or uses the file alone, which then
/// cannot be written.
bool Checkpointer::pin() {
  if (pinned_) return true;
  try {
    if (!pin_.is_in_transaction()) pin_.execute("BEGIN", {});
    pin_.integer("PRAGMA user_version");
    pinned_ = true;
  } catch (const Error&) {
    return false;
  }
  return true;
}

void Checkpointer::unpin() {
  pin_.roll_back();
  pinned_ = false;
}

}  // namespace shorty
