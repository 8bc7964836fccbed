#pragma once

#include <memory>
#include <vector>

#include "shorty/service/redirect/visit_buffer.h"
#include "shorty/service/service.h"

namespace shorty {

/// A server's upkeep, for as long as this object lives: it drops other processes' edits from the
/// cache, writes visit counts, and keeps the machine lease. A job that fails is logged and tried
/// again. Destroying it writes the last counts.
class BackgroundJobs {
 public:
  /// Make it before anything is cached. A node that issues no IDs holds no lease.
  BackgroundJobs(Service& service, VisitBuffer& visits, bool issues_ids);
  ~BackgroundJobs();

 private:
  class Job;

  /// These two return false if it is not yet time.
  bool flush_when_due();
  bool renew_lease_when_due();

  Service& service_;
  VisitBuffer& visits_;
  std::int64_t next_flush_ms_ = 0;
  bool flush_failed_ = false;
  std::int64_t next_lease_ms_ = 0;
  std::vector<std::unique_ptr<Job>> jobs_;
};

}  // namespace shorty
