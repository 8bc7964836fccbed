#include "shorty/base/line_writer.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "shorty/base/error.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxWaitingBytes = 2 << 20;
// Lines gather for this long after a write, so that a busy server does not wake a thread for each.
constexpr std::chrono::milliseconds kGatherTime(2);
constexpr std::chrono::milliseconds kLastChance(300);

/// A pipe, file or terminal that is written by one thread.
class Destination {
 public:
  explicit Destination(int descriptor) : descriptor_(descriptor) {}
  ~Destination() { close(descriptor_); }
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;

  /// Removes from `lines` those that one call wrote. Returns 0, or the errno that stops the rest.
  int write_some(std::string_view& lines) {
    if (!unfinished_.empty()) {
      const ssize_t written = write(descriptor_, unfinished_.data(), unfinished_.size());
      if (written < 0) return wait_or_give_up(errno);
      unfinished_.erase(0, static_cast<std::size_t>(written));
      return 0;
    }
    const std::size_t size = lines.rfind('\n', LineWriter::kMaxLineBytes - 1) + 1;
    const ssize_t result = write(descriptor_, lines.data(), size);
    if (result < 0) return wait_or_give_up(errno);
    const auto written = static_cast<std::size_t>(result);
    const std::size_t whole = lines.substr(0, written).rfind('\n') + 1;
    lines.remove_prefix(whole);
    const std::size_t torn = written - whole;
    if (torn == 0) return 0;
    if (take_back(static_cast<off_t>(torn))) return ENOSPC;
    const std::size_t line_size = lines.find('\n') + 1;
    unfinished_ = lines.substr(torn, line_size - torn);
    lines.remove_prefix(line_size);
    return 0;
  }

  [[nodiscard]] bool is_within_a_line() const { return !unfinished_.empty(); }

 private:
  [[nodiscard]] int wait_or_give_up(int cause) const {
    if (cause != EAGAIN && cause != EINTR) return cause;
    // Not for long, since there may be another destination by then.
    pollfd wanted{descriptor_, POLLOUT, 0};
    poll(&wanted, 1, 100);
    return 0;
  }

  /// Cuts off the last bytes written, if this is a file and they are still its end.
  [[nodiscard]] bool take_back(off_t bytes) const {
    struct stat file {};
    const off_t end = lseek(descriptor_, 0, SEEK_CUR);
    if (fstat(descriptor_, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size != end ||
        ftruncate(descriptor_, end - bytes) != 0) {
      return false;
    }
    lseek(descriptor_, end - bytes, SEEK_SET);
    return true;
  }

  const int descriptor_;
  /// The rest of a line whose start could not be taken back.
  std::string unfinished_;
};

}  // namespace

class LineWriter::Queue {
 public:
  explicit Queue(OutageHandler on_outage) : on_outage_(std::move(on_outage)) {}

  void switch_to(int descriptor) {
    auto other = std::make_shared<Destination>(descriptor);
    const std::scoped_lock lock(mutex_);
    destination_.swap(other);
  }

  void add(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    if (line.size() > kMaxLineBytes) return drop(1, "a line is too long");
    if (waiting_.size() + line.size() > kMaxWaitingBytes)
      return drop(1, "it is not taking lines as fast as they come");
    waiting_ += line;
    if (std::exchange(is_idle_, false)) changed_.notify_all();
  }

  std::int64_t dropped() {
    const std::scoped_lock lock(mutex_);
    return dropped_;
  }

  void write_until_stopped() {
    std::string batch;
    std::unique_lock lock(mutex_);
    while (!stopping_ || !waiting_.empty()) {
      is_idle_ = waiting_.empty();
      changed_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
      batch.clear();
      batch.swap(waiting_);
      write_batch(batch, lock);
      changed_.wait_for(lock, kGatherTime, [&] { return stopping_; });
    }
    finished_ = true;
    changed_.notify_all();
  }

  /// False if the thread is stuck.
  bool stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, kLastChance, [&] { return finished_; });
    on_outage_ = nullptr;
    return finished_;
  }

 private:
  void write_batch(std::string_view lines, std::unique_lock<std::mutex>& lock) {
    const std::int64_t dropped_before = dropped_;
    while (!lines.empty() || destination_->is_within_a_line()) {
      std::shared_ptr<Destination> destination = destination_;
      lock.unlock();
      const int cause = destination->write_some(lines);
      destination.reset();
      lock.lock();
      if (cause != 0)
        return drop(std::count(lines.begin(), lines.end(), '\n'), system_message(cause));
    }
    if (dropped_ == dropped_before) in_outage_ = false;
  }

  void drop(std::int64_t lines, std::string_view cause) {
    dropped_ += lines;
    if (!std::exchange(in_outage_, true) && on_outage_) on_outage_(std::string(cause));
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  OutageHandler on_outage_;
  std::shared_ptr<Destination> destination_;
  std::string waiting_;
  std::int64_t dropped_ = 0;
  bool is_idle_ = false;
  bool in_outage_ = false;
  bool stopping_ = false;
  bool finished_ = false;
};

LineWriter::LineWriter(int descriptor, OutageHandler on_outage)
    : queue_(std::make_shared<Queue>(std::move(on_outage))) {
  queue_->switch_to(descriptor);
  thread_ = std::thread([queue = queue_] { queue->write_until_stopped(); });
}

LineWriter::~LineWriter() {
  if (queue_->stop()) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void LineWriter::add(std::string_view line) { queue_->add(line); }

void LineWriter::switch_to(int descriptor) { queue_->switch_to(descriptor); }

std::int64_t LineWriter::dropped() const { return queue_->dropped(); }

}  // namespace shorty
