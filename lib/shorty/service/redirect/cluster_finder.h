#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "shorty/base/concurrency/single_flight.h"
#include "shorty/service/events/recent_changes.h"
#include "shorty/service/events/stall_watch.h"
#include "shorty/service/redirect/link_copies.h"
#include "shorty/service/redirect/link_finder.h"
#include "shorty/service/redirect/replica_log.h"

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
        watch_(clock) {
    for (Store* replica : copies_.replica_stores) replica_logs_.emplace_back(*replica);
  }

  std::optional<FoundLink> at_hand(KeyScope domain, const ShortPath& path, UnixMs now) override;
  /// Callers who ask for one path together make one query.
  FoundLink fetch(KeyScope domain, const ShortPath& path, UnixMs now) override;
  void catch_up() override;
  void take_in_own_change(const StaleKeys& stale) override;
  void require_a_source() override;

  /// See StallWatch.
  void pulse() { watch_.pulse(); }

  /// In place of the first catch_up, from replicas that have all acknowledged changes between them.
  void start_from(const std::vector<std::size_t>& replicas);

  /// Reads that replica's notices while the primary's are overdue. Call it several times a second,
  /// on a thread for each replica, since any of them may hang.
  void follow_replica(std::size_t replica);

 private:
  enum class Trust { replicas_alone, confirmed, none };

  [[nodiscard]] std::int64_t notices_of_interest() const override { return kNoticesReadBack; }
  void take_in(const Notices& notices) override;

  void share_anew(const StaleKeys& stale);
  bool is_unchanged(std::int64_t stem, std::int64_t read_at);
  FoundLink look_up(const KeyRange& range, KeyScope domain, const ShortPath& path, UnixMs now);
  FoundLink from_shared_cache(std::int64_t stem, KeyScope domain, const ShortPath& path,
                              LinkCache::Ticket ticket, UnixMs now);
  /// From the first replica that answers, each in its turn.
  std::optional<DatedRows> from_replica(const KeyRange& range);

  const Clock& clock_;
  const LinkCopies copies_;
  RecentChanges changes_;
  std::deque<ReplicaLog> replica_logs_;
  std::atomic<Trust> trust_{Trust::confirmed};
  std::atomic<std::int64_t> primary_overdue_ms_{INT64_MIN};
  StallWatch watch_;
  std::atomic<std::size_t> next_replica_{0};
  SingleFlight<std::optional<FoundLink>> fetches_;
};

}  // namespace shorty
