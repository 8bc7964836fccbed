#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "shorty/ids/id_issuer.h"
#include "shorty/ids/key_generator.h"
#include "shorty/links/link_input.h"
#include "shorty/service/events/change_feed.h"
#include "shorty/service/redirect/link_cache.h"
#include "shorty/service/store.h"

namespace shorty {

struct ServiceSettings {
  /// Empty for the one that a server last used on the store.
  std::optional<BaseUrl> base_url;
  TargetRules targets = TargetRules();
  IdSettings ids;
  std::size_t cache_bytes = 0;
};

/// What all callers in one process share. Session and Redirector do the work. Thread-safe.
class Service {
 public:
  struct Counts {
    std::atomic<std::int64_t> links_created{0};
    std::atomic<std::int64_t> ids_issued{0};
  };

  Service(Store& store, Clock& clock, ServiceSettings settings);

  Store& store() { return store_; }
  Clock& clock() { return clock_; }
  IdIssuer& ids() { return ids_; }
  KeyGenerator& keys() { return keys_; }
  LinkCache& cache() { return cache_; }
  ChangeFeed& changes() { return changes_; }
  Counts& counts() { return counts_; }

  /// The first call may read the store, so make it outside a transaction.
  const LinkRules& rules();

  /// Makes this process's base URL the default of later ones.
  void remember_base_url();

  /// Lets IDs be issued again after a run under a clock that was ahead; see span_ledger.h.
  /// Returns how far ahead it was.
  std::int64_t accept_clock();

 private:
  Store& store_;
  Clock& clock_;
  const ServiceSettings settings_;
  IdIssuer ids_;
  KeyGenerator keys_;
  LinkCache cache_;
  ChangeFeed changes_;
  Counts counts_;
  std::mutex rules_mutex_;
  std::optional<LinkRules> rules_;
};

}  // namespace shorty
