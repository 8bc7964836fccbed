#include "shorty/transfer/sources/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

constexpr std::size_t kChunkBytes = 1'048'576;

[[noreturn]] void fail_to_read() {
  fail(ErrorCode::unavailable, "cannot read the input: {}", system_message(errno));
}

[[noreturn]] void fail_to_write() {
  fail(ErrorCode::unavailable,
       "cannot write a temporary file: {}; set TMPDIR to a folder with room",
       system_message(errno));
}

int open_nameless_file() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  path += "/shorty-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail_to_write();
  unlink(path.c_str());
  return descriptor;
}

}  // namespace

// Delegating makes the destructor run if this throws.
FileSource::FileSource(const std::string& path) : FileSource() {
  descriptor_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    fail(ErrorCode::invalid, "cannot open {}: {}", quote_path(path), system_message(errno));
  }
  if (S_ISDIR(status.st_mode))
    fail(ErrorCode::invalid, "{} is a folder, not a file", quote_path(path));
  if (S_ISREG(status.st_mode)) {
    start_ = static_cast<std::uint64_t>(lseek(descriptor_, 0, SEEK_CUR));
    size_ = std::max(static_cast<std::uint64_t>(status.st_size), start_) - start_;
    return;
  }
  FileSource stream;
  std::swap(stream.descriptor_, descriptor_);
  copy_from(stream.descriptor_);
}

FileSource::~FileSource() {
  if (descriptor_ >= 0) close(descriptor_);
}

void FileSource::copy_from(int descriptor) {
  std::string chunk(kChunkBytes, '\0');
  while (const ssize_t count = ::read(descriptor, chunk.data(), chunk.size())) {
    if (count > 0) {
      append({chunk.data(), static_cast<std::size_t>(count)});
    } else if (errno == EAGAIN) {
      pollfd wanted{descriptor, POLLIN, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      fail_to_read();
    }
  }
}

void FileSource::append(std::string_view bytes) {
  if (descriptor_ < 0) descriptor_ = open_nameless_file();
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) fail_to_write();
    bytes.remove_prefix(static_cast<std::size_t>(count));
    size_ += static_cast<std::uint64_t>(count);
  }
}

std::string FileSource::read(std::uint64_t offset, std::size_t size) const {
  std::string bytes(std::min<std::uint64_t>(size, size_ - std::min(offset, size_)), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(descriptor_, &bytes[done], bytes.size() - done,
                                static_cast<off_t>(start_ + offset + done));
    if (count < 0) fail_to_read();
    if (count == 0) fail(ErrorCode::unavailable, "the file shrank while it was being read");
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

void Spool::push(std::string_view text) {
  newest_.append(text) += '\n';
  ++size_;
  if (newest_.size() >= 2 * kChunkBytes) file_.append(std::exchange(newest_, {}));
}

std::string Spool::pop() {
  if (oldest_used_ == oldest_.size()) {
    oldest_ = file_.read(file_used_, kChunkBytes);
    oldest_.resize(oldest_.rfind('\n') + 1);
    file_used_ += oldest_.size();
    if (oldest_.empty()) oldest_.swap(newest_);
    oldest_used_ = 0;
  }
  const std::size_t end = oldest_.find('\n', oldest_used_);
  const std::size_t start = std::exchange(oldest_used_, end + 1);
  --size_;
  return oldest_.substr(start, end - start);
}

}  // namespace shorty
