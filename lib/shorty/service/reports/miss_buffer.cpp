#include "shorty/service/reports/miss_buffer.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "shorty/base/concurrency/thread_slots.h"
#include "shorty/base/text/escape.h"
#include "shorty/stats/visitor.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxMissedKeyBytes = 200;

/// A domain's ID, and a key or else empty text.
using MissedKey = std::pair<std::int64_t, std::string>;
using MissSums = boost::unordered_flat_map<MissedKey, VisitTotals>;

/// Leaves their names to only so many keys, the most wanted. The sums stay the same.
void keep_most_wanted(MissSums& sums) {
  std::vector<MissSums::iterator> named;
  for (auto sum = sums.begin(); sum != sums.end(); ++sum) {
    if (!sum->first.second.empty()) named.push_back(sum);
  }
  if (std::ssize(named) <= kMaxMissesPerDay) return;
  const auto first_dropped = named.begin() + kMaxMissesPerDay;
  std::nth_element(named.begin(), first_dropped, named.end(), [](const auto& a, const auto& b) {
    return std::pair(a->second.visits, a->second.bots) >
           std::pair(b->second.visits, b->second.bots);
  });
  MissSums others;
  std::for_each(first_dropped, named.end(), [&](const MissSums::iterator& sum) {
    others[{sum->first.first, ""}].add(sum->second);
    sums.erase(sum);
  });
  for (const auto& [key, totals] : others) sums[key].add(totals);
}

}  // namespace

struct MissBuffer::Slots {
  struct alignas(kCacheLineBytes) Slot {
    std::mutex mutex;
    MissSums sums;
    /// Keys that were added since it was last cut down.
    std::int64_t new_keys = 0;
  };

  std::array<Slot, kThreadSlots> all;
};

MissBuffer::MissBuffer() : slots_(std::make_unique<Slots>()) {}
MissBuffer::~MissBuffer() = default;

void MissBuffer::add(std::int64_t domain_id, const ShortPath& path, std::string_view user_agent) {
  std::string key = path.key.substr(0, kMaxMissedKeyBytes);
  if (path.rest.size() > 1) key += percent_decode(path.rest.substr(0, 3 * kMaxMissedKeyBytes));
  if (key.ends_with('/')) key.pop_back();
  if (key.size() > kMaxMissedKeyBytes) key = key.substr(0, kMaxMissedKeyBytes);
  const bool is_bot = classify_visitor(user_agent).is_bot;

  Slots::Slot& slot = slots_->all.at(this_thread_slot);
  const std::scoped_lock lock(slot.mutex);
  const auto [sum, is_new] = slot.sums.try_emplace({domain_id, std::move(key)});
  ++(is_bot ? sum->second.bots : sum->second.visits);
  if (!is_new || ++slot.new_keys < kMaxMissesPerDay) return;
  slot.new_keys = 0;
  keep_most_wanted(slot.sums);
}

void MissBuffer::flush(Store& store, UnixMs now) {
  MissSums sums;
  for (Slots::Slot& slot : slots_->all) {
    MissSums taken;
    {
      const std::scoped_lock lock(slot.mutex);
      taken.swap(slot.sums);
      slot.new_keys = 0;
    }
    for (const auto& [key, totals] : taken) sums[key].add(totals);
  }
  if (sums.empty()) return;
  keep_most_wanted(sums);
  std::vector<VisitSum> misses;
  // PostgreSQL can hold neither a NUL nor bad UTF-8.
  for (const auto& [key, totals] : sums)
    misses.push_back({escape_controls(key.second), key.first, totals});
  store.write_in(WriteScope::visits, [&](Tables& tables) { tables.misses.add(misses, now); });
}

}  // namespace shorty
