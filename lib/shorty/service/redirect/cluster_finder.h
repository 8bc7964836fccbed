#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/base/concurrency/single_flight.h"
#include "shorty/service/events/recent_changes.h"
#include "shorty/service/events/stall_watch.h"
#include "shorty/service/redirect/link_copies.h"
#include "shorty/service/redirect/link_finder.h"

namespace shorty {

/// The finder for a store across a network. It looks in this process's cache, the shared cache, a
/// replica, and last the primary. A copy counts only if it is live, unprotected and unchanged, so
/// only the primary can say that a link is missing or over.
class ClusterFinder final : public LinkFinder {
 public:
  ClusterFinder(Store& store, CurrentRules& rules, std::size_t cache_bytes, const Clock& clock,
                LinkCopies copies)
      : LinkFinder(store, rules, cache_bytes),
        clock_(clock),
        copies_(std::move(copies)),
        watch_(clock) {}

  std::optional<FoundLink> at_hand(KeyScope domain, const ShortPath& path, UnixMs now) override;
  /// Callers who ask for one path together make one query.
  FoundLink fetch(KeyScope domain, const ShortPath& path, UnixMs now) override;
  void catch_up() override;
  void forget_own_change(const std::vector<std::string>& stale_keys) override;
  void require_a_source() override;

  /// See StallWatch.
  void pulse() { watch_.pulse(); }

 private:
  /// Reading back lets a new node use what the others have put in the shared cache.
  [[nodiscard]] std::int64_t notices_of_interest() const override { return kMaxNotices * 9 / 10; }
  void take_in(const Notices& notices) override;

  FoundLink look_up(const KeyRange& range, KeyScope domain, const ShortPath& path, UnixMs now);
  FoundLink from_shared_cache(std::int64_t stem, KeyScope domain, const ShortPath& path,
                              LinkCache::Ticket ticket, UnixMs now);
  /// From the first replica that answers, each in its turn.
  std::optional<DatedRows> from_replica(const KeyRange& range);

  const Clock& clock_;
  const LinkCopies copies_;
  RecentChanges changes_;
  StallWatch watch_;
  std::atomic<std::size_t> next_replica_{0};
  SingleFlight<std::optional<FoundLink>> fetches_;
};

}  // namespace shorty
