#include "shorty/store/sqlite/file_watch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/store/sqlite/bus_error.h"

namespace shorty {
namespace {

constexpr std::int64_t kLookEveryMs = 100;

}  // namespace

FileWatch::Watched::Watched(std::string name) : path(std::move(name)) {
  opened = look().value_or(opened);
}

std::optional<FileWatch::Status> FileWatch::Watched::look() const {
#ifdef __linux__
  // Once asked for a file's times, Linux updates them at the next write, which slows each commit.
  struct statx found {};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_SIZE, &found) == 0) {
    return Status{std::uint64_t{found.stx_dev_major} << 32U | found.stx_dev_minor, found.stx_ino,
                  static_cast<std::int64_t>(found.stx_size)};
  }
#else
  struct stat found {};
  if (stat(path.c_str(), &found) == 0) {
    return Status{static_cast<std::uint64_t>(found.st_dev), found.st_ino, found.st_size};
  }
#endif
  const int cause = errno;
  if (cause == ENOENT || cause == ENOTDIR) return std::nullopt;
  fail(ErrorCode::unavailable, "cannot look at {}: {}", quote_path(path), system_message(cause));
}

bool FileWatch::Watched::is(const std::optional<Status>& found) const {
  return found && found->device == opened.device && found->inode == opened.inode;
}

FileWatch::FileWatch(std::unique_ptr<SqliteConnection> anchor)
    : anchor_(std::move(anchor)),
      files_(anchor_->files()),
      checkpointer_(*anchor_),
      file_(anchor_->path()),
      log_(files_.log_path()),
      index_(files_.index_path()),
      file_bytes_(files_.file_bytes()) {
  explain_bus_errors(index_.path);
}

FileWatch::~FileWatch() {
  try {
    require_intact();
  } catch (const std::exception&) {
    // Closing would copy the log into the file, and delete whatever has the log's name by now.
    anchor_->set_checkpoint_on_close(false);
  }
}

void FileWatch::require_intact(SqliteConnection* idle) {
  const std::scoped_lock lock(mutex_);
  if (!loss_) {
    const std::optional<std::string> cause = find_loss();
    if (!cause) return;
    loss_.emplace(ErrorCode::unavailable,
                  *cause + " while in use; stop shorty, and run 'shorty check' before restarting");
    log(LogLevel::error, "writing has stopped, because " + *cause);
  }
  if (idle != nullptr && !std::exchange(salvaged_, true)) salvage(*idle);
  next_look_ms_ = 0;
  throw Error(*loss_);
}

void FileWatch::require_lately_intact(SqliteConnection& idle, std::int64_t now_ms) {
  if (now_ms < next_look_ms_) return;
  require_intact(&idle);
  next_look_ms_ = now_ms + kLookEveryMs;
}

std::optional<std::string> FileWatch::find_loss() {
  for (const Watched* watched : {&file_, &log_, &index_}) {
    const auto found = watched->look();
    if (!watched->is(found)) {
      return quote_path(watched->path) + (found ? " was replaced" : " was deleted or moved");
    }
    if (found && watched == &index_) {
      if (found->bytes < index_bytes_) return quote_path(index_.path) + " was truncated";
      index_bytes_ = found->bytes;
    }
  }
  return find_damage();
}

/// A smaller size proves nothing, since VACUUM and some checkpoints shrink the files rightly.
std::optional<std::string> FileWatch::find_damage() {
  const LogState state = files_.log_state();
  const FileHeader header = files_.header();
  const std::int64_t bytes = files_.file_bytes();
  const auto has = [&](std::int64_t frame) {
    return files_.log_has_frame(frame, header.page_bytes, state.salt);
  };
  // A commit after a cut makes the log long again, and leaves a hole where it used to end.
  const std::int64_t known_frame =
      state.salt == log_state_.salt ? std::min(log_state_.frames, state.frames) : 0;
  const std::int64_t earlier_frame = std::max<std::int64_t>(known_frame, 1);
  const bool log_whole =
      state.frames == 0 ||
      (has(earlier_frame) && (earlier_frame == state.frames || has(state.frames)));
  // Otherwise another connection wrote meanwhile, and what was read does not belong together.
  const bool steady = !state.salt.empty() && files_.log_state() == state;
  // Until a checkpoint ends, the header may count pages that are only in the log.
  const bool cut = bytes < header.pages * header.page_bytes &&
                   (bytes < file_bytes_ || (steady && state.copied_frames == state.frames));
  if (cut || !header.uses_log) {
    file_damaged_ = true;
    return quote_path(file_.path) + " was truncated or overwritten";
  }
  file_bytes_ = bytes;
  if (!steady) return std::nullopt;
  if (!log_whole) return quote_path(log_.path) + " was truncated or overwritten";
  log_state_ = state;
  return std::nullopt;
}

void FileWatch::salvage(SqliteConnection& idle) {
  const auto log_now = log_.look();
  const auto index_now = index_.look();
  const bool index_cut = index_.is(index_now) && index_now && index_now->bytes < index_bytes_;
  // With another log in its place, the file may have been written through that one.
  const bool rival_log = log_now && !log_.is(log_now) && file_.is(file_.look());
  if (!index_cut && !rival_log && !find_damage()) checkpointer_.run_to_the_end(idle);

  // Left in place, the log would be applied to the next file at the path, and ruin it.
  if ((file_.is(file_.look()) && !file_damaged_) || !log_.is(log_.look())) return;
  const std::string aside = fmt::format("{}.orphaned-{}", log_.path, log_.opened.inode);
  if (std::rename(log_.path.c_str(), aside.c_str()) != 0) return;
  if (index_.is(index_.look())) unlink(index_.path.c_str());
  log(LogLevel::warn, "the log of the lost database is now " + quote_path(aside));
}

}  // namespace shorty
