#pragma once

#include <atomic>
#include <vector>

#include "shorty/base/concurrency/single_flight.h"
#include "shorty/service/redirect/shared_cache.h"
#include "shorty/service/service.h"

namespace shorty {

/// Where a node of a cluster may look before it asks the primary.
struct LinkCopies {
  /// Null for none.
  SharedCache* shared_cache = nullptr;
  std::vector<Store*> replicas;
};

/// Finds the link for a visit: in this process's cache, the shared cache, a replica, and last the
/// primary. A copy counts only if it is live, unprotected and unchanged, so only the primary can
/// say that a link is missing or over. Throws only if the primary fails. Thread-safe.
class LinkFinder {
 public:
  /// Lookups that each source answered.
  struct Counts {
    std::atomic<std::int64_t> shared_cache{0};
    std::atomic<std::int64_t> replica{0};
    std::atomic<std::int64_t> primary{0};
  };

  LinkFinder(Service& service, LinkCopies copies) : service_(service), copies_(std::move(copies)) {}

  /// By its exact key, without the network: for a remote store, null means only "not at hand".
  LinkCache::Value at_hand(std::string_view key, UnixMs now);

  /// By its exact key, wherever it is. Callers who ask for one key together make one query.
  LinkCache::Value fetch(std::string_view key, UnixMs now);

  /// The whole link, from the primary, as find_forgivingly gives it.
  std::optional<Link> forgivingly(std::string_view key);

  /// Throws Error(unavailable) if nothing is cached and no database answers.
  void require_a_source();

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  std::optional<DatedDestination> from_shared_cache(std::string_view key, UnixMs now);
  std::optional<DatedDestination> from_replica(std::string_view key, UnixMs now);
  std::optional<DatedDestination> from_primary(std::string_view key);
  void share(std::string_view key, const DatedDestination& link, UnixMs now) const;
  [[nodiscard]] bool is_trusted(std::string_view key, const std::optional<DatedDestination>& copy,
                                UnixMs now);
  LinkCache::Value keep(std::string_view key, std::optional<DatedDestination> link,
                        std::uint64_t generation, UnixMs now);
  /// Runs `work` on the first replica that answers, each in its turn. False if none does.
  bool read_replica(const Store::Work& work);

  Service& service_;
  const LinkCopies copies_;
  Counts counts_;
  std::atomic<std::size_t> next_replica_{0};
  SingleFlight<LinkCache::Value> fetches_;
  SingleFlight<std::optional<Link>> searches_;
};

}  // namespace shorty
