#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "shorty/base/string_map.h"
#include "shorty/service/redirect/link_cache.h"
#include "shorty/service/store.h"

namespace shorty {

/// Follows the store's change log. It drops changed links from this process's cache and, for a
/// remote store, remembers recent changes, by which it tells whether a copy from a replica or from
/// the shared cache is stale. Thread-safe.
class ChangeFeed {
 public:
  ChangeFeed(Store& store, LinkCache& cache, const Clock& clock)
      : store_(store), cache_(cache), clock_(clock) {}

  /// Reads what is new. Call it first before anything is cached. Fails as the store does.
  void catch_up();

  /// After this process changed a link, so that no copy brings back what it was.
  void catch_up_on_own_change();

  /// The primary is at least this far.
  [[nodiscard]] std::int64_t position() const { return position_; }

  /// Whether the link is known not to have changed since the log stood at `read_at`.
  [[nodiscard]] bool is_unchanged(std::string_view key, std::int64_t read_at);

  /// For a remote store, call this several times a second from a thread that waits for nothing.
  /// A gap shows that the process stood still, which a slow store must not be mistaken for.
  void pulse();

  /// Whether the process has just stood still, and the log was not read since. That ends within
  /// half a second, even if the store is away.
  [[nodiscard]] bool is_late() const;

  /// Waits until it is not late.
  void await();

 private:
  void start();
  void apply(const KeyChanges& changes);

  Store& store_;
  LinkCache& cache_;
  const Clock& clock_;
  std::mutex reading_;
  std::atomic<bool> started_{false};
  std::atomic<std::int64_t> position_{0};
  std::atomic<std::int64_t> next_pulse_by_ms_{INT64_MAX};
  std::atomic<std::int64_t> thawed_ms_{INT64_MIN};
  std::atomic<std::int64_t> read_ms_{0};

  std::mutex mutex_;
  std::condition_variable caught_up_;
  /// The keys of all changes after `floor_`, in order, and each one's latest position.
  std::deque<std::string> recent_;
  StringMap<std::int64_t> latest_;
  std::int64_t floor_ = 0;
};

}  // namespace shorty
