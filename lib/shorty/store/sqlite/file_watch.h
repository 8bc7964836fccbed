#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "shorty/store/sqlite/checkpointer.h"
#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {

/// Notices when a database's file, log or index is no longer the one that was opened, which SQLite
/// does not: it would go on committing to files that nobody will read. A loss is final for the
/// process. Thread-safe.
class FileWatch {
 public:
  /// `anchor` has read through the log. It keeps the files open, and must be the process's last
  /// connection to close.
  explicit FileWatch(std::unique_ptr<SqliteConnection> anchor);
  ~FileWatch();

  /// Looks at the files, and throws Error(unavailable) with the cause if one is lost. The first
  /// `idle` connection to come after a loss is used to save what the log holds.
  void require_intact(SqliteConnection* idle = nullptr);

  /// As require_intact, but cheap enough for every read: it looks ten times a second.
  void require_lately_intact(SqliteConnection& idle, std::int64_t now_ms);

  Checkpointer& checkpointer() { return checkpointer_; }

 private:
  struct Status {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t bytes = 0;
  };

  struct Watched {
    explicit Watched(std::string name);
    /// Empty if nothing is at the path.
    [[nodiscard]] std::optional<Status> look() const;
    [[nodiscard]] bool is(const std::optional<Status>& found) const;

    std::string path;
    Status opened;
  };

  /// What happened to a file, in the words of a message.
  std::optional<std::string> find_loss();
  std::optional<std::string> find_damage();
  void salvage(SqliteConnection& idle);

  const std::unique_ptr<SqliteConnection> anchor_;
  const OpenFiles files_;
  Checkpointer checkpointer_;
  std::mutex mutex_;
  const Watched file_;
  const Watched log_;
  const Watched index_;
  std::int64_t file_bytes_ = 0;
  std::int64_t index_bytes_ = kLogIndexBytes;
  LogState log_state_;
  std::optional<Error> loss_;
  bool file_damaged_ = false;
  bool salvaged_ = false;
  std::atomic<std::int64_t> next_look_ms_{0};
};

}  // namespace shorty
