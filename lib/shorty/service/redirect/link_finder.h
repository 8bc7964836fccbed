#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/keys/lookup.h"
#include "shorty/service/links/current_rules.h"
#include "shorty/service/redirect/link_cache.h"
#include "shorty/service/store.h"

namespace shorty {

/// What a visit's path leads to.
struct FoundLink {
  /// Null if there is no such key.
  LinkCache::Value link;
  /// As in KeyMatch.
  std::size_t rest_size = 0;
  /// There is no link, and no new domain that this process has yet to hear of.
  bool is_known_missing = false;
};

/// Finds the link for a visit: in this process's cache, and then in the store. A server uses a
/// FileFinder or a ClusterFinder, which know what can be done without waiting. Thread-safe.
class LinkFinder {
 public:
  /// Lookups that each source answered.
  struct Counts {
    std::atomic<std::int64_t> shared_cache{0};
    std::atomic<std::int64_t> replica{0};
    std::atomic<std::int64_t> primary{0};
  };

  LinkFinder(Store& store, CurrentRules& rules, std::size_t cache_bytes)
      : store_(store), rules_(rules), cache_(cache_bytes) {}
  virtual ~LinkFinder() = default;

  /// For an event loop. Empty if the answer would mean waiting, so that fetch must be asked.
  virtual std::optional<FoundLink> at_hand(KeyScope domain, const ShortPath& path, UnixMs now);

  /// Wherever it is. Throws only if the store fails.
  virtual FoundLink fetch(KeyScope domain, const ShortPath& path, UnixMs now);

  /// Reads what other processes have changed. Call it before the first lookup, and then several
  /// times a second. Fails as the store does.
  virtual void catch_up();

  /// After this process changed links, so that its next visit sees that.
  virtual void take_in_own_change(const StaleKeys& stale);

  /// Throws Error(unavailable) if nothing is cached and no database answers.
  virtual void require_a_source();

  /// The store has had at least this many notices, and every later lookup heeds them.
  [[nodiscard]] std::int64_t last_notice() const { return last_notice_; }

  [[nodiscard]] const Counts& counts() const { return counts_; }
  LinkCache::Counts cache_counts() { return cache_.counts(); }

 protected:
  /// Asks `find` for each name under which the answer may be kept, until one gives a link.
  template <typename Find>
  static FoundLink by_names(const ShortPath& path, const Find& find) {
    if (is_one_segment(path)) return {find(path.key), path.rest.size()};
    const CacheNames names = cache_names(path);
    if (LinkCache::Value link = find(names.whole)) return {std::move(link), 0};
    return {find(names.any_path), path.rest.size()};
  }

  static bool can_be_cached(const Destination& link, UnixMs now) {
    return !link.is_protected() && state_of(link, 0, now) == LinkState::live;
  }

  /// A domain that falls back has entries of its own, which mean nothing once it does not.
  static LinkCache::Name cache_name(KeyScope domain, std::string_view text) {
    return {domain.fallback ? -domain.id : domain.id, text};
  }

  FoundLink from_cache(KeyScope domain, const ShortPath& path, UnixMs now, bool counted);
  std::optional<KeyMatch> from_store(const KeyRange& range, KeyScope domain, const ShortPath& path);
  FoundLink keep(KeyScope domain, std::optional<KeyMatch> match, LinkCache::Ticket ticket,
                 UnixMs now);

  /// How many notices to read back at the start.
  [[nodiscard]] virtual std::int64_t notices_of_interest() const { return 0; }
  /// Called by catch_up, one thread at a time.
  virtual void take_in(const Notices& notices);

  Store& store_;
  CurrentRules& rules_;
  LinkCache cache_;
  Counts counts_;

 private:
  void forget(const std::vector<std::string>& keys);

  std::mutex reading_;
  bool has_started_ = false;
  std::atomic<std::int64_t> last_notice_{0};
};

}  // namespace shorty
