#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "shorty/base/concurrency/thread_slots.h"
#include "shorty/links/fields/redirect_record.h"

namespace shorty {

/// Redirect records by domain and name, within a budget of memory. An entry lasts a day at most,
/// and a miss is never remembered. Once it is full, it takes only names that come a second time.
/// Thread-safe, and event loops share no lock to read it.
class LinkCache {
 public:
  using Value = std::shared_ptr<const RedirectRecord>;

  struct Name {
    std::int64_t domain_id = kDefaultDomain;
    std::string_view text;
  };

  /// Taken before a link is read, so that what was read before a change is not cached after it.
  struct Ticket {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
  };

  struct Counts {
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    std::size_t bytes = 0;
  };

  explicit LinkCache(std::size_t max_bytes);
  ~LinkCache();

  /// Null on a miss. Only a hit is counted, since a visit may try two names.
  Value find(Name name, UnixMs now, bool counted = true);
  void count_miss() { misses_.add(1); }

  Ticket ticket_for(std::int64_t stem);
  Value remember(Name name, RedirectRecord record, Ticket ticket, UnixMs now);

  /// Drops every entry whose name has this stem, on any domain, and a few others.
  void forget(std::int64_t stem);
  void clear();

  Counts counts();

 private:
  struct Entries;

  const std::size_t max_bytes_;
  SlottedCount hits_;
  SlottedCount misses_;
  ReadMostlyMutex mutex_;
  std::unique_ptr<Entries> entries_;
  /// By slot, which several stems share. An entry counts only while its ticket's is current.
  std::vector<std::uint32_t> generations_;
  std::size_t bytes_ = 0;
};

}  // namespace shorty
