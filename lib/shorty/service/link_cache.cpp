#include "shorty/service/link_cache.h"

#include <list>
#include <unordered_map>

namespace shorty {
namespace {

struct Entry {
  std::string key;
  LinkCache::Value value;
  UnixMs cached_at = 0;
  bool hit_again = false;
};

std::size_t size_of(const Entry& entry) {
  // The list and map nodes, the shared destination, and the allocator's headers.
  constexpr std::size_t kOverheadBytes = 336;
  return kOverheadBytes + entry.key.size() + entry.value->target.capacity();
}

}  // namespace

/// Eviction is by second chance: a hit only sets a flag, and links seen once go first.
struct LinkCache::Entries {
  std::list<Entry> oldest_first;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key;

  std::size_t erase(std::list<Entry>::iterator entry) {
    const std::size_t size = size_of(*entry);
    by_key.erase(entry->key);
    oldest_first.erase(entry);
    return size;
  }

  std::size_t erase(std::string_view key) {
    const auto found = by_key.find(key);
    return found == by_key.end() ? 0 : erase(found->second);
  }

  std::size_t evict() {
    while (oldest_first.front().hit_again) {
      oldest_first.front().hit_again = false;
      oldest_first.splice(oldest_first.end(), oldest_first, oldest_first.begin());
    }
    return erase(oldest_first.begin());
  }
};

LinkCache::LinkCache(std::size_t max_bytes)
    : max_bytes_(max_bytes), entries_(std::make_unique<Entries>()) {}

LinkCache::~LinkCache() = default;

LinkCache::Lookup LinkCache::find(std::string_view key, UnixMs now) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_->by_key.find(key);
  if (found == entries_->by_key.end() || now - found->second->cached_at >= kDayMs) {
    ++counts_.misses;
    return {nullptr, generation_};
  }
  ++counts_.hits;
  found->second->hit_again = true;
  return {found->second->value, generation_};
}

void LinkCache::remember(std::string_view key, Value value, std::uint64_t generation, UnixMs now) {
  Entry entry{std::string(key), std::move(value), now};
  const std::size_t size = size_of(entry);
  const std::scoped_lock lock(mutex_);
  if (generation != generation_ || size > max_bytes_) return;
  counts_.bytes -= entries_->erase(key);
  while (counts_.bytes + size > max_bytes_) counts_.bytes -= entries_->evict();
  counts_.bytes += size;
  const auto added = entries_->oldest_first.insert(entries_->oldest_first.end(), std::move(entry));
  entries_->by_key.emplace(added->key, added);
}

void LinkCache::forget(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  ++generation_;
  counts_.bytes -= entries_->erase(key);
}

void LinkCache::clear() {
  auto replaced = std::make_unique<Entries>();
  const std::scoped_lock lock(mutex_);
  ++generation_;
  counts_.bytes = 0;
  entries_.swap(replaced);
}

LinkCache::Counts LinkCache::counts() {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

}  // namespace shorty
