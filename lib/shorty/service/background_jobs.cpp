#include "shorty/service/background_jobs.h"

#include <unistd.h>

#include <condition_variable>
#include <thread>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/log.h"
#include "shorty/ids/allocation/span_ledger.h"

namespace shorty {
namespace {

constexpr std::chrono::milliseconds kTick(200);

// With the time that a flush takes, this keeps what a crash can lose under five seconds' worth.
constexpr std::int64_t kFlushEveryMs = 3 * kSecondMs;

}  // namespace

/// Runs a task on its own thread at every tick, and logs each kind of failure once in an outage.
/// The task returns whether it did its work, since a tick that it sits out ends no outage.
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

BackgroundJobs::BackgroundJobs(Service& service, VisitBuffer& visits, bool issues_ids)
    : service_(service), visits_(visits) {
  service_.changes().catch_up();
  // A thread each, so that a write that waits for the database delays nothing else.
  jobs_.push_back(std::make_unique<Job>("follow edits", [this] {
    service_.changes().catch_up();
    return true;
  }));
  jobs_.push_back(std::make_unique<Job>("write visit counts", [this] { return flush_when_due(); }));
  if (service_.store().is_remote()) {
    service_.changes().pulse();
    jobs_.push_back(std::make_unique<Job>("keep time", [this] {
      service_.changes().pulse();
      return true;
    }));
  }
  if (issues_ids) {
    jobs_.push_back(
        std::make_unique<Job>("keep the machine lease", [this] { return renew_lease_when_due(); }));
  }
}

BackgroundJobs::~BackgroundJobs() {
  jobs_.clear();
  try {
    visits_.flush();
  } catch (const std::exception& error) {
    log(LogLevel::error, fmt::format("the last visit counts are lost: {}", error.what()));
  }
}

bool BackgroundJobs::flush_when_due() {
  const std::int64_t now_ms = service_.clock().steady_ms();
  // After a failure a full buffer waits too, or it would be sorted and put back at every tick.
  if (now_ms < next_flush_ms_ && (flush_failed_ || !visits_.is_filling())) return false;
  next_flush_ms_ = now_ms + kFlushEveryMs;
  flush_failed_ = true;
  visits_.flush();
  flush_failed_ = false;
  return true;
}

bool BackgroundJobs::renew_lease_when_due() {
  const std::int64_t now_ms = service_.clock().steady_ms();
  if (now_ms < next_lease_ms_) return false;
  next_lease_ms_ = now_ms + kLeaseMs / 3;
  service_.ids().keep_lease();
  return true;
}

}  // namespace shorty
