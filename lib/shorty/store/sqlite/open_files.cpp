#include "shorty/store/sqlite/open_files.h"

#include <sqlite3.h>

#include <array>
#include <cstring>
#include <string_view>

namespace shorty {
namespace {

/// Empty unless all of it is there.
std::string read_at(sqlite3_file* file, std::int64_t offset, int size) {
  std::string bytes(static_cast<std::size_t>(size), '\0');
  if (file->pMethods->xRead(file, bytes.data(), size, offset) != SQLITE_OK) bytes.clear();
  return bytes;
}

std::int64_t big_endian(std::string_view bytes) {
  std::int64_t value = 0;
  for (const char byte : bytes) value = value * 256 + static_cast<unsigned char>(byte);
  return value;
}

}  // namespace

OpenFiles::OpenFiles(sqlite3* handle) : real_path_(sqlite3_db_filename(handle, "main")) {
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file_));
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, static_cast<void*>(&log_));
}

FileHeader OpenFiles::header() const {
  const std::string bytes = read_at(file_, 0, 32);
  if (!bytes.starts_with("SQLite format 3")) return {};
  const std::int64_t page_bytes = big_endian(bytes.substr(16, 2));
  return {.page_bytes = page_bytes == 1 ? 65'536 : page_bytes,
          .pages = big_endian(bytes.substr(28, 4)),
          .uses_log = bytes[18] == 2};
}

std::int64_t OpenFiles::file_bytes() const {
  sqlite3_int64 size = 0;
  file_->pMethods->xFileSize(file_, &size);
  return size;
}

void OpenFiles::keep_mapping() {
  static const sqlite3_io_methods* const usual = file_->pMethods;
  static const sqlite3_io_methods keeping = [] {
    sqlite3_io_methods methods = *usual;
    methods.xUnfetch = [](sqlite3_file* file, sqlite3_int64 offset, void* page) {
      return page == nullptr ? SQLITE_OK : usual->xUnfetch(file, offset, page);
    };
    return methods;
  }();
  if (file_->pMethods == usual) file_->pMethods = &keeping;
}

bool OpenFiles::has_other_readers() const {
  const sqlite3_io_methods& methods = *file_->pMethods;
  const bool refused = methods.xLock(file_, SQLITE_LOCK_SHARED) == SQLITE_OK &&
                       methods.xLock(file_, SQLITE_LOCK_RESERVED) == SQLITE_OK &&
                       methods.xLock(file_, SQLITE_LOCK_EXCLUSIVE) == SQLITE_BUSY;
  methods.xUnlock(file_, SQLITE_LOCK_NONE);
  return refused;
}

LogState OpenFiles::log_state() const {
  volatile void* index = nullptr;
  file_->pMethods->xShmMap(file_, 0, kLogIndexBytes, 0, &index);
  if (index == nullptr) return {};
  const auto* words = static_cast<const volatile std::uint32_t*>(index);
  const std::array<std::uint32_t, 2> salt{words[8], words[9]};
  LogState state{
      .salt = std::string(sizeof salt, '\0'), .frames = words[4], .copied_frames = words[24]};
  std::memcpy(state.salt.data(), salt.data(), sizeof salt);
  // The index has its header twice, and the two differ while it is being written.
  constexpr int kHeaderWords = 12;
  for (int i = 0; i < kHeaderWords; ++i) {
    if (words[i] != words[kHeaderWords + i]) return {};
  }
  return state;
}

bool OpenFiles::log_has_frame(std::int64_t frame, std::int64_t page_bytes,
                              const std::string& salt) const {
  const std::int64_t frame_bytes = 24 + page_bytes;
  const std::int64_t end = 32 + frame * frame_bytes;
  return !read_at(log_, end - 1, 1).empty() && read_at(log_, end - frame_bytes + 8, 8) == salt;
}

}  // namespace shorty
