#include "shorty/store/sqlite/database_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "shorty/base/text/escape.h"
#include "shorty/store/sqlite/sqlite_connection.h"

namespace shorty {
namespace {

// SQLite takes a file of one byte for an empty one, and would overwrite it.
constexpr off_t kSmallestDatabaseBytes = 512;

[[noreturn]] void fail_on(std::string_view action, const std::string& path) {
  const int cause = errno;
  fail(ErrorCode::unavailable, "cannot {} the database {}: {}", action, quote_path(path),
       cause == ENOSPC   ? "the disk is full"
       : cause == EACCES ? system_message(cause) + "; run as its owner, or name another with --db"
                         : system_message(cause));
}

/// What root makes in a service's folder must stay usable by that service. SQLite then gives the
/// log and its index to the database's owner.
void give_to_owner_of_folder(int descriptor, const std::string& path) {
  struct stat folder {};
  if (geteuid() != 0 || stat(folder_of(path).c_str(), &folder) != 0 || folder.st_uid == 0) return;
  // Some file systems have no owners to change.
  std::ignore = fchown(descriptor, folder.st_uid, folder.st_gid);
}

void make_folder(const std::string& folder, const std::string& database_path) {
  if (access(folder.c_str(), F_OK) == 0) return;
  if (mkdir(folder.c_str(), S_IRWXU) != 0) {
    if (errno == EEXIST) return;
    fail_on("make a folder for", database_path);
  }
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) fail_on("make a folder for", database_path);
  give_to_owner_of_folder(descriptor, folder);
  close(descriptor);
}

}  // namespace

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "." : path.substr(0, slash + 1);
}

DatabaseFile inspect_database_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) return {};
    fail_on("open", path);
  }
  if (!S_ISREG(status.st_mode)) {
    fail(ErrorCode::unavailable, "{} is {}, not a shorty database; name a file with --db",
         quote_path(path), S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
  }
  if (access(path.c_str(), R_OK) != 0) fail_on("read", path);
  if (status.st_size > 0 && status.st_size < kSmallestDatabaseBytes)
    throw not_a_shorty_database(path);
  const bool has_log = access((path + "-wal").c_str(), F_OK) == 0;
  // Root can write anything, but a file without write bits was not meant to be.
  const bool writable = (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0 &&
                        access(path.c_str(), W_OK) == 0 &&
                        (has_log || access(folder_of(path).c_str(), W_OK) == 0);
  struct stat index {};
  const bool has_empty_index =
      has_log && stat((path + "-shm").c_str(), &index) == 0 && index.st_size < kLogIndexBytes;
  return {status.st_size > 0, writable, has_log, has_empty_index};
}

bool is_disk_full(const std::string& path) {
  constexpr std::uint64_t kIndexBytes = 65'536;
  struct statvfs disk {};
  return statvfs(path.c_str(), &disk) == 0 && disk.f_bavail * disk.f_frsize < kIndexBytes;
}

bool create_database_file(const std::string& path) {
  for (std::size_t slash = path.find('/', 1); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    make_folder(path.substr(0, slash), path);
  }
  const int descriptor =
      open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 && errno != EEXIST) fail_on("create", path);
  if (descriptor < 0) return false;
  give_to_owner_of_folder(descriptor, path);
  close(descriptor);
  return true;
}

}  // namespace shorty
