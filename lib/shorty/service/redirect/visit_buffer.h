#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>

#include "shorty/service/store.h"
#include "shorty/stats/visitor.h"

namespace shorty {

/// Sums visits in bounded memory, and writes them in batches. Thread-safe.
class VisitBuffer {
 public:
  static constexpr std::size_t kDefaultMaxCounts = 250'000;

  /// Whether a commit that is reported as failed may have happened all the same, as over a network.
  enum class FailedCommit { is_undone, may_stand };

  explicit VisitBuffer(Store& store, FailedCommit failed_commit = FailedCommit::is_undone,
                       std::size_t max_counts = kDefaultMaxCounts);
  ~VisitBuffer();

  /// Never waits for the store. With the buffer full, a new kind of visit is dropped.
  void add(std::int64_t link_id, UnixMs time, const Visitor& visitor, std::string_view referrer);

  /// Throws Error(unavailable) if the store fails, and keeps what was not written.
  void flush();

  /// Whether a flush should come before its usual time.
  [[nodiscard]] bool is_filling();

  [[nodiscard]] std::int64_t dropped() const { return dropped_; }

 private:
  class Sums;

  Store& store_;
  const FailedCommit failed_commit_;
  const std::size_t max_counts_;
  std::mutex mutex_;
  std::unique_ptr<Sums> sums_;
  std::mutex flush_mutex_;
  std::atomic<std::int64_t> dropped_{0};
};

}  // namespace shorty
