#pragma once

#include <cstdint>
#include <string>

struct sqlite3;
struct sqlite3_file;

namespace shorty {

/// What a write-ahead log holds, by its index. A frame is one version of one page.
struct LogState {
  /// Marks each frame, and changes when the log starts over.
  std::string salt;
  std::int64_t frames = 0;
  std::int64_t copied_frames = 0;

  bool operator==(const LogState&) const = default;
};

/// The start of a database's file. All is zero if the file is too short, or is no database.
struct FileHeader {
  std::int64_t page_bytes = 0;
  std::int64_t pages = 0;
  bool uses_log = false;
};

/// A connection's files, as sqlite.org/fileformat.html and walformat.html describe them. They are
/// reached through SQLite's descriptors, since closing another would drop the process's locks.
class OpenFiles {
 public:
  explicit OpenFiles(sqlite3* handle);

  /// Where SQLite put them: beside the file that a symbolic link leads to.
  [[nodiscard]] std::string log_path() const { return real_path_ + "-wal"; }
  [[nodiscard]] std::string index_path() const { return real_path_ + "-shm"; }

  [[nodiscard]] FileHeader header() const;
  [[nodiscard]] std::int64_t file_bytes() const;

  /// SQLite drops its mapping of the file after any other connection's commit, in case the file
  /// has shrunk, and mapping it again costs far more than the reads that it saves. This keeps the
  /// mapping, at its first size, until the connection closes. SQLite reads no page past the end
  /// that a commit gives, and reads pages beyond the mapping in the usual way.
  void keep_mapping();

  /// Whether another connection has a reader's lock. This one must not have read yet.
  [[nodiscard]] bool has_other_readers() const;

  /// The rest is for a connection that has read through a log. A commit under way may tear this.
  [[nodiscard]] LogState log_state() const;
  /// Whether the log has the whole of that frame, counted from 1, with that salt.
  [[nodiscard]] bool log_has_frame(std::int64_t frame, std::int64_t page_bytes,
                                   const std::string& salt) const;

 private:
  std::string real_path_;
  sqlite3_file* file_ = nullptr;
  sqlite3_file* log_ = nullptr;
};

/// The least that an index in use takes.
constexpr int kLogIndexBytes = 32'768;

}  // namespace shorty
