#include "shorty/service/redirect/cluster_finder.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/log.h"

namespace shorty {
namespace {

// With a tick of the job that reads a replica's log, an edit still shows within a second.
constexpr std::int64_t kOverdueMs = 500;

/// For a copy, whose failure only sends the lookup on. Its circuit has logged the cause.
template <typename Call>
bool succeeds(const Call& call) {
  try {
    call();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<FoundLink> ClusterFinder::at_hand(KeyScope domain, const ShortPath& path,
                                                UnixMs now) {
  if (watch_.is_late()) return std::nullopt;
  FoundLink found = from_cache(domain, path, now, true);
  return found.link ? std::optional(std::move(found)) : std::nullopt;
}

FoundLink ClusterFinder::fetch(KeyScope domain, const ShortPath& path, UnixMs now) {
  const std::optional<KeyRange> range = range_for(domain, path);
  if (!range) return {};
  watch_.await();
  const std::string flight = fmt::format("{} {} {}{}", cache_name(domain, {}).domain_id,
                                         path.rest.size(), path.key, path.rest);
  const std::optional<FoundLink> fetched = fetches_.get(flight, [&] {
    FoundLink found = look_up(*range, domain, path, now);
    return found.link ? std::optional(std::move(found)) : std::nullopt;
  });
  if (fetched) return *fetched;
  // Otherwise the key would be looked up again, in case its domain is new.
  FoundLink missing;
  store_.read_briefly(
      [&](Tables& tables) { missing.is_known_missing = rules_.are_at(tables.domains.version()); });
  return missing;
}

bool ClusterFinder::is_unchanged(std::int64_t stem, std::int64_t read_at) {
  const std::int64_t checked_to = trust_ == Trust::confirmed ? last_notice() : 0;
  // These first, since they are dropped once the primary's notices have taken their place.
  for (ReplicaLog& notices : replica_logs_) {
    if (notices.speaks_against(stem, std::max(read_at, checked_to))) return false;
  }
  const Trust trust = trust_;
  return trust == Trust::replicas_alone ||
         (trust == Trust::confirmed && changes_.is_unchanged(stem, read_at));
}

FoundLink ClusterFinder::look_up(const KeyRange& range, KeyScope domain, const ShortPath& path,
                                 UnixMs now) {
  // Another request may have fetched it while this one was queued.
  if (FoundLink found = from_cache(domain, path, now, false); found.link) return found;
  const LinkCache::Ticket ticket = cache_.ticket_for(range.stem);
  if (FoundLink found = from_shared_cache(range.stem, domain, path, ticket, now); found.link) {
    return found;
  }
  const auto can_be_shared = [&](const std::optional<KeyMatch>& match) {
    return match && !match->cache_name.empty() && can_be_cached(match->row.link, now);
  };
  DatedRows copy = from_replica(range).value_or(DatedRows());
  std::optional<KeyMatch> match = match_path(std::move(copy.rows), domain, path);
  if (can_be_shared(match) && is_unchanged(range.stem, copy.read_at)) {
    ++counts_.replica;
  } else {
    copy.read_at = last_notice();
    match = from_store(range, domain, path);
  }
  if (copies_.shared_cache != nullptr && trust_ == Trust::confirmed && can_be_shared(match)) {
    const RedirectRecord& link = match->row.link;
    const std::int64_t life_ms = std::min(link.expires_at.value_or(INT64_MAX) - now, kDayMs);
    succeeds([&] {
      copies_.shared_cache->put(cache_name(domain, match->cache_name), {link, copy.read_at},
                                life_ms);
    });
  }
  return keep(domain, std::move(match), ticket, now);
}

FoundLink ClusterFinder::from_shared_cache(std::int64_t stem, KeyScope domain,
                                           const ShortPath& path, LinkCache::Ticket ticket,
                                           UnixMs now) {
  if (copies_.shared_cache == nullptr) return {};
  return by_names(path, [&](std::string_view text) -> LinkCache::Value {
    const LinkCache::Name name = cache_name(domain, text);
    std::optional<DatedRecord> copy;
    succeeds([&] { copy = copies_.shared_cache->find(name); });
    if (!copy || !can_be_cached(copy->link, now) || !is_unchanged(stem, copy->read_at)) {
      return nullptr;
    }
    ++counts_.shared_cache;
    return cache_.remember(name, std::move(copy->link), ticket, now);
  });
}

std::optional<DatedRows> ClusterFinder::from_replica(const KeyRange& range) {
  const std::size_t count = copies_.replicas.size();
  const std::size_t first = next_replica_++;
  std::optional<DatedRows> copy;
  for (std::size_t i = 0; i < count && !copy; ++i) {
    succeeds([&] { copy = copies_.replicas[(first + i) % count]->lasting_rows(range); });
  }
  return copy;
}

void ClusterFinder::catch_up() {
  const std::int64_t asked_ms = clock_.steady_ms();
  LinkFinder::catch_up();
  if (trust_ == Trust::replicas_alone) {
    trust_ = copies_.belong_to_primary() ? Trust::confirmed : Trust::none;
    // More may have changed meanwhile than was read back.
    cache_.clear();
    if (trust_ == Trust::none) {
      log(LogLevel::error,
          "--read-db names replicas of another database than --db, so neither they nor Redis are "
          "used");
    }
  }
  primary_overdue_ms_ = asked_ms + kOverdueMs;
  watch_.caught_up(asked_ms);
}

void ClusterFinder::start_from(const std::vector<std::size_t>& replicas) {
  trust_ = Trust::replicas_alone;
  for (const std::size_t replica : replicas) {
    copies_.replica_stores.at(replica)->read_briefly([&](Tables& tables) { rules_.in(tables); });
    replica_logs_.at(replica).read({});
  }
  // A failover may drop the last change to the domains.
  rules_.doubt();
}

void ClusterFinder::follow_replica(std::size_t replica) {
  ReplicaLog& notices = replica_logs_.at(replica);
  if (clock_.steady_ms() < primary_overdue_ms_) return notices.drop();
  const auto confirmed =
      trust_ == Trust::replicas_alone ? std::nullopt : std::optional(last_notice());
  succeeds([&] { LinkFinder::take_in(notices.read(confirmed)); });
}

void ClusterFinder::take_in(const Notices& notices) {
  // In this order, a copy that passed as unchanged a moment ago is still kept out of the cache.
  changes_.add(notices);
  LinkFinder::take_in(notices);
}

void ClusterFinder::take_in_own_change(const StaleKeys& stale) {
  // If this fails, the next reading brings the change, as it does to the other nodes.
  succeeds([&] { catch_up(); });
  LinkFinder::take_in_own_change(stale);
  succeeds([&] { share_anew(stale); });
}

/// A change outdates every copy of a link, and is not yet safe on the replicas. Without this, a
/// link that was edited just before the primary was lost would fail until there is a new one.
void ClusterFinder::share_anew(const StaleKeys& stale) {
  constexpr std::size_t kMostKeys = 8;
  if (copies_.shared_cache == nullptr || stale.keys.size() > kMostKeys) return;
  const CurrentRules::Rules rules = rules_.last_seen();
  const Domain* domain = rules->domains().with_id(stale.last_domain_id);
  if (domain == nullptr) return;
  for (const std::string_view key : stale.keys) {
    const std::string_view first = key.substr(0, key.find('/'));
    fetch({domain->id, domain->fallback}, {std::string(first), key.substr(first.size())},
          clock_.now());
  }
}

void ClusterFinder::require_a_source() {
  if (cache_.counts().bytes == 0 && !from_replica({})) LinkFinder::require_a_source();
}

}  // namespace shorty
