#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shorty/ids/id_issuer.h"
#include "shorty/ids/key_generator.h"
#include "shorty/service/links/current_rules.h"
#include "shorty/service/reports/miss_buffer.h"
#include "shorty/service/store.h"

namespace shorty {

struct ServiceSettings {
  /// Empty for the one that a server last used on the store.
  std::optional<BaseUrl> base_url;
  TargetRules targets = TargetRules();
  IdSettings ids;
  bool shared_by_default = false;
};

/// What the operations of all callers in one process share. Thread-safe.
class Service {
 public:
  struct Counts {
    std::atomic<std::int64_t> links_created{0};
    std::atomic<std::int64_t> ids_issued{0};
  };

  using ChangeListener = std::function<void(const StaleKeys& stale)>;

  Service(Store& store, Clock& clock, ServiceSettings settings);

  Store& store() { return store_; }
  Clock& clock() { return clock_; }
  IdIssuer& ids() { return ids_; }
  KeyGenerator& keys() { return keys_; }
  CurrentRules& rules() { return rules_; }
  Counts& counts() { return counts_; }
  MissBuffer& misses() { return misses_; }
  [[nodiscard]] bool shares_by_default() const { return shares_by_default_; }

  /// A process with a cache hears of its own changes at once. Set it before any thread starts.
  void on_change(ChangeListener listener) { listener_ = std::move(listener); }
  void report_change(const StaleKeys& stale) const {
    if (listener_ && !stale.keys.empty()) listener_(stale);
  }

  /// Lets IDs be issued again after a run under a clock that was ahead; see span_ledger.h.
  /// Returns how far ahead it was.
  std::int64_t accept_clock();

 private:
  Store& store_;
  Clock& clock_;
  IdIssuer ids_;
  KeyGenerator keys_;
  CurrentRules rules_;
  const bool shares_by_default_;
  Counts counts_;
  MissBuffer misses_;
  ChangeListener listener_;
};

}  // namespace shorty
