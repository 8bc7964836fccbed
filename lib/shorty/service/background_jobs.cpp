#include "shorty/service/background_jobs.h"

#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/log.h"

namespace shorty {
namespace {

constexpr std::chrono::milliseconds kTick(200);

}  // namespace

/// Runs a task on its own thread at every tick, and logs each kind of failure once in an outage.
class BackgroundJobs::Job {
 public:
  Job(std::string_view purpose, std::function<bool()> task)
      : purpose_(purpose), task_(std::move(task)), thread_([this] { run(); }) {}

  ~Job() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

 private:
  void run() {
#ifdef __linux__
    // Here this is the thread's own priority. On a saturated core it gets a third, not a half, so
    // that a round of redirects is seldom interrupted twice.
    [[maybe_unused]] const int niceness = nice(3);
#endif
    std::string last_failure;
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, kTick, [&] { return stopping_; })) {
      lock.unlock();
      try {
        if (task_()) last_failure.clear();
      } catch (const std::exception& error) {
        if (std::exchange(last_failure, error.what()) != error.what()) {
          log(LogLevel::warn, fmt::format("cannot {}: {}", purpose_, error.what()));
        }
      }
      lock.lock();
    }
  }

  const std::string_view purpose_;
  const std::function<bool()> task_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;
  std::thread thread_;
};

BackgroundJobs::BackgroundJobs() = default;
BackgroundJobs::~BackgroundJobs() = default;

void BackgroundJobs::start(std::string_view purpose, Task task) {
  jobs_.push_back(std::make_unique<Job>(purpose, std::move(task)));
}

void BackgroundJobs::start_every(std::string_view purpose, const Clock& clock,
                                 std::int64_t interval_ms, std::function<void()> work) {
  start(purpose, [&clock, interval_ms, due = std::move(work), next_ms = std::int64_t{0}]() mutable {
    if (clock.steady_ms() < next_ms) return false;
    next_ms = clock.steady_ms() + interval_ms;
    due();
    return true;
  });
}

void BackgroundJobs::stop() { jobs_.clear(); }

}  // namespace shorty
