#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

/// Runs a server's upkeep for as long as this object lives. Each job has a thread, so that one that
/// waits for the database delays no other. A job that fails is logged and tried again.
class BackgroundJobs {
 public:
  /// Returns whether it did its work, since a turn that it sits out ends no outage.
  using Task = std::function<bool()>;

  BackgroundJobs();
  ~BackgroundJobs();

  /// Calls the task five times a second. `purpose` completes "cannot ..." in the log.
  void start(std::string_view purpose, Task task);

  /// The same for work that is due at once, and then after each interval.
  void start_every(std::string_view purpose, const Clock& clock, std::int64_t interval_ms,
                   std::function<void()> work);

  /// Waits for the turns under way.
  void stop();

 private:
  class Job;

  std::vector<std::unique_ptr<Job>> jobs_;
};

}  // namespace shorty
