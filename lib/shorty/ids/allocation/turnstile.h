#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "shorty/base/error.h"

namespace shorty {

/// A lock for work that may wait for the store. If the work fails as `unavailable`, all who were
/// queued behind it fail with it, rather than each waiting out the same fault in turn.
class Turnstile {
 public:
  template <typename Work>
  void pass(const Work& work) {
    const std::uint64_t failures_before = failures_;
    const std::scoped_lock lock(mutex_);
    if (last_failure_ && failures_ != failures_before) throw Error(*last_failure_);
    try {
      work();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unavailable) {
        last_failure_ = error;
        ++failures_;
      }
      throw;
    }
  }

 private:
  std::mutex mutex_;
  std::atomic<std::uint64_t> failures_{0};
  std::optional<Error> last_failure_;
};

}  // namespace shorty
