#include "shorty/store/sqlite/upgrade.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <tuple>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/sqlite/backup.h"
#include "shorty/store/sqlite/database_file.h"
#include "shorty/store/sqlite/schema.h"

namespace shorty {
namespace {

namespace fs = std::filesystem;

/// Call with the write lock held, so that these can only be what a killed upgrade left.
void remove_partial_copies(const std::string& kept) {
  const std::string start = fs::path(kept).filename().string() + std::string(kPartialMark);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(kept), ignored)) {
    if (entry.path().filename().string().starts_with(start)) fs::remove(entry.path(), ignored);
  }
}

void keep_copy(const std::string& path, const std::string& kept, Clock& clock) {
  remove_partial_copies(kept);
  back_up(path, kept, clock, [](const std::string& /*partial*/) {});
  // Root may upgrade a service's database, and the service must be able to go back.
  if (struct stat original{}; stat(path.c_str(), &original) == 0) {
    std::ignore = chown(kept.c_str(), original.st_uid, original.st_gid);
  }
}

/// Differs after any write to the database at `path`.
std::string stamp_of(const std::string& path) {
  std::string stamp;
  for (const std::string& file : {path, path + "-wal"}) {
    std::error_code absent;
    stamp += fmt::format("{} {} ", fs::file_size(file, absent),
                         fs::last_write_time(file, absent).time_since_epoch().count());
  }
  return stamp;
}

}  // namespace

void upgrade_file(SqliteConnection& writer, Clock& clock) {
  const std::string& path = writer.path();
  int old_version = 0;
  std::string kept;
  const auto before_upgrade = [&](int version) {
    old_version = version;
    const std::string name = fmt::format("{}.schema-{}", path, version);
    log(LogLevel::info, fmt::format("upgrading {} from schema {} to {}", quote_path(path), version,
                                    current_schema_version()));
    keep_copy(path, name, clock);
    kept = name;
  };
  try {
    migrate(writer, clock.now(), {before_upgrade, logged_progress(path)});
  } catch (const Error& error) {
    if (old_version == 0 || checked_schema_version(writer) != old_version) throw;
    // The database is its own copy, and a full disk needs the room.
    if (!kept.empty()) unlink(kept.c_str());
    fail(ErrorCode::unavailable, "{} needs an upgrade, which failed and changed nothing: {}",
         quote_path(path), error.what());
  }
  if (kept.empty()) return;
  log(LogLevel::warn,
      fmt::format("upgraded {} to schema {}, which older releases cannot use; the database as it "
                  "was is kept in {}",
                  quote_path(path), current_schema_version(), quote_path(kept)));
}

void UpgradedCopy::read(SqliteConnection& original,
                        const std::function<void(SqliteConnection&)>& work) {
  const std::scoped_lock lock(mutex_);
  std::string stamp = stamp_of(original.path());
  if (!copy_ || (stamp != original_stamp_ && open_reads_ == 0)) {
    copy_.reset();
    auto copy = std::make_unique<SqliteConnection>("a temporary copy of " + original.path(),
                                                   SqliteConnection::Mode::temporary, patience_);
    copy->run_script("PRAGMA cache_size = -65536");
    copy->copy_from(original);
    migrate(*copy, patience_.clock.now());
    copy->run_script("PRAGMA query_only = ON");
    copy_ = std::move(copy);
    original_stamp_ = std::move(stamp);
  }
  ++open_reads_;
  const std::unique_ptr<int, void (*)(int*)> closing(&open_reads_, [](int* open) { --*open; });
  work(*copy_);
}

}  // namespace shorty
