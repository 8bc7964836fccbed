#include "shorty/store/sqlite/backup.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "shorty/base/text/escape.h"
#include "shorty/store/sql/sql_id_table.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"
#include "shorty/store/sqlite/sqlite_database.h"

namespace shorty {
namespace {

using Mode = SqliteConnection::Mode;

[[noreturn]] void fail_to_write(const std::string& destination) {
  fail(ErrorCode::unavailable, "cannot write the backup {}: {}", quote_path(destination),
       system_message(errno));
}

/// False, with errno set, unless a file or a folder is on disk.
bool flush(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool flushed = fsync(descriptor) == 0 || errno == EINVAL;
  close(descriptor);
  return flushed;
}

/// A file beside the destination, which is removed unless it takes the destination's place.
class PartialFile {
 public:
  explicit PartialFile(const std::string& destination)
      : destination_(destination), path_(fmt::format("{}{}XXXXXX", destination, kPartialMark)) {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) fail_to_write(destination);
    close(descriptor);
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

  void finish() {
    if (!flush(path_) || std::rename(path_.c_str(), destination_.c_str()) != 0 ||
        !flush(folder_of(destination_))) {
      fail_to_write(destination_);
    }
  }

 private:
  const std::string destination_;
  std::string path_;
};

bool is_same_file(const struct stat& status, const std::string& path) {
  struct stat other {};
  return stat(path.c_str(), &other) == 0 && other.st_dev == status.st_dev &&
         other.st_ino == status.st_ino;
}

/// A database that shorty has written to is in WAL mode, and a backup is not.
bool is_backup(const std::string& path) {
  constexpr std::size_t kWriteVersionAt = 18;
  constexpr std::size_t kApplicationIdAt = 68;
  std::string header(100, '\0');
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool whole = read(descriptor, header.data(), header.size()) == std::ssize(header);
  close(descriptor);
  return whole && header[kWriteVersionAt] == 1 && header.substr(kApplicationIdAt, 4) == "SHRT";
}

void check_replaceable(const std::string& path, const std::string& destination) {
  if (destination.empty() || destination == "-") {
    fail(ErrorCode::invalid, "a backup needs a file name; 'shorty export' writes to a pipe");
  }
  for (const char* suffix : {"-wal", "-shm", "-journal"}) {
    if (destination == path + suffix) {
      fail(ErrorCode::invalid, "{} belongs to the database; name another file",
           quote_path(destination));
    }
  }
  if (access((destination + "-wal").c_str(), F_OK) == 0 && access(destination.c_str(), F_OK) != 0) {
    fail(ErrorCode::conflict, "the log {} would damage the backup; remove it or name another file",
         quote_path(destination + "-wal"));
  }
  struct stat status {};
  if (stat(destination.c_str(), &status) != 0) return;
  if (is_same_file(status, path) || is_same_file(status, path + "-wal")) {
    fail(ErrorCode::invalid, "{} is the database itself; name another file",
         quote_path(destination));
  }
  if (!S_ISREG(status.st_mode)) {
    fail(ErrorCode::invalid, "{} is a folder or a device; name a file", quote_path(destination));
  }
  if (status.st_size > 0 && !is_backup(destination)) {
    fail(ErrorCode::conflict, "{} exists and is not a backup; remove it or name another file",
         quote_path(destination));
  }
}

}  // namespace

BackupSummary back_up(const std::string& path, const std::string& destination, Clock& clock,
                      const std::function<void(const std::string&)>& writing_to) {
  if (!inspect_database_file(path).has_content) throw no_database(path);
  check_replaceable(path, destination);
  LockPatience patience{clock, kMinuteMs};
  PartialFile partial(destination);
  writing_to(partial.path());
  const bool found = SqliteDatabase(path, clock).read_as_stored([&](SqliteConnection& source) {
    SqliteConnection copy(partial.path(), Mode::read_write, patience);
    copy.run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    copy.copy_from(source);
  });
  if (!found) throw no_database(path);
  BackupSummary summary;
  {
    SqliteConnection copy(partial.path(), Mode::read_write, patience);
    // The copy inherits WAL mode, in which it could not be opened in a read-only folder.
    copy.run_script("PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384");
    if (copy.one("PRAGMA quick_check(1)", {}, [](SqlRow& row) { return row.text(); }) != "ok") {
      fail(ErrorCode::unavailable,
           "the database {} is damaged, so no backup was made; run "
           "'shorty check'",
           quote_path(path));
    }
    put_counters_ahead(copy);
    summary.links = copy.integer("SELECT count(*) FROM links");
    if (checked_schema_version(copy) > 1) {
      summary.links -= copy.integer("SELECT count(*) FROM links WHERE deleted_at IS NOT NULL");
    }
    summary.bytes = copy.integer("PRAGMA page_count") * copy.integer("PRAGMA page_size");
  }
  partial.finish();
  return summary;
}

}  // namespace shorty
