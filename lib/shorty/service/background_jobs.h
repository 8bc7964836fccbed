#pragma once

#include <memory>
#include <vector>

#include "shorty/service/service.h"
#include "shorty/service/visit_buffer.h"

namespace shorty {

/// A server's upkeep, for as long as this object lives: it drops other processes' edits from the
/// cache, writes visit counts, and keeps the machine lease. A job that fails is logged and tried
/// again. Destroying it writes the last counts.
class BackgroundJobs {
 public:
  /// Make it before anything is cached.
  BackgroundJobs(Service& service, VisitBuffer& visits);
  ~BackgroundJobs();

 private:
  class Job;

  void follow_changes();
  void write_when_due();

  Service& service_;
  VisitBuffer& visits_;
  std::optional<std::int64_t> change_position_;
  std::int64_t next_flush_ms_ = 0;
  std::int64_t next_lease_ms_ = 0;
  std::vector<std::unique_ptr<Job>> jobs_;
};

}  // namespace shorty
