#pragma once

#include <atomic>

#include "shorty/base/time/clock.h"
#include "shorty/service/redirect/link_finder.h"

namespace shorty {

/// Reads what a visit needs from a database on this machine, at less cost than a Store does. It
/// sees every commit, and fails as the store does. Thread-safe.
class KeyReader {
 public:
  struct Answer {
    std::vector<KeyRow> rows;
    /// As DomainTable gives it.
    std::int64_t domains_version = 0;
  };

  virtual ~KeyReader() = default;

  virtual Answer read(const KeyRange& range) = 0;
};

/// For a database on this machine, which event loops read themselves while it is in memory. Once a
/// lookup has waited for the disk, they leave lookups to other threads for a while, so that cached
/// links need not wait too.
class FileFinder final : public LinkFinder {
 public:
  FileFinder(Store& store, CurrentRules& rules, std::size_t cache_bytes, const Clock& clock,
             KeyReader& keys)
      : LinkFinder(store, rules, cache_bytes), clock_(clock), keys_(keys) {}

  std::optional<FoundLink> at_hand(KeyScope domain, const ShortPath& path, UnixMs now) override;
  FoundLink fetch(KeyScope domain, const ShortPath& path, UnixMs now) override;

 private:
  FoundLink look_up(KeyScope domain, const ShortPath& path, UnixMs now, std::int64_t started_us);

  const Clock& clock_;
  KeyReader& keys_;
  std::atomic<std::int64_t> slow_until_us_{INT64_MIN};
};

}  // namespace shorty
