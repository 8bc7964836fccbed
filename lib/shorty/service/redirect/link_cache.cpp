#include "shorty/service/redirect/link_cache.h"

#include "shorty/base/flat_map.h"
#include "shorty/base/string_map.h"

namespace shorty {
namespace {

struct Entry {
  std::string key;
  LinkCache::Value value;
  UnixMs cached_at = 0;
  bool hit_again = false;
};

std::size_t size_of(const Entry& entry) {
  // Up to four slots of the table, the shared destination, and the allocator's headers.
  constexpr std::size_t kOverheadBytes = 416;
  return kOverheadBytes + entry.key.size() + entry.value->target.capacity();
}

auto has_key(std::string_view key) {
  return [key](const Entry& entry) { return entry.key == key; };
}

}  // namespace

/// Eviction is by second chance: a hit only sets a flag, and links seen once go first.
struct LinkCache::Entries {
  FlatMap<Entry> table;
  std::uint64_t hand = 0;

  Entry* find(std::string_view key) { return table.find(StringHash()(key), has_key(key)); }

  /// These two return the bytes that they freed.
  std::size_t erase(std::string_view key) {
    const Entry* entry = find(key);
    const std::size_t size = entry != nullptr ? size_of(*entry) : 0;
    table.erase(StringHash()(key), has_key(key));
    return size;
  }

  std::size_t evict() {
    Entry* entry = nullptr;
    while (entry == nullptr || std::exchange(entry->hit_again, false)) entry = table.at(++hand);
    return erase(entry->key);
  }
};

LinkCache::LinkCache(std::size_t max_bytes)
    : max_bytes_(max_bytes), entries_(std::make_unique<Entries>()) {}

LinkCache::~LinkCache() = default;

LinkCache::Lookup LinkCache::look_up(std::string_view key, UnixMs now) {
  Entry* entry = entries_->find(key);
  if (entry == nullptr || now - entry->cached_at >= kDayMs) return {nullptr, generation_};
  entry->hit_again = true;
  return {entry->value, generation_};
}

LinkCache::Lookup LinkCache::find(std::string_view key, UnixMs now) {
  const std::scoped_lock lock(mutex_);
  Lookup lookup = look_up(key, now);
  ++(lookup.value ? counts_.hits : counts_.misses);
  return lookup;
}

LinkCache::Lookup LinkCache::find_again(std::string_view key, UnixMs now) {
  const std::scoped_lock lock(mutex_);
  return look_up(key, now);
}

void LinkCache::remember(std::string_view key, Value value, std::uint64_t generation, UnixMs now) {
  Entry entry{std::string(key), std::move(value), now};
  const std::size_t size = size_of(entry);
  const std::scoped_lock lock(mutex_);
  if (generation != generation_ || size > max_bytes_) return;
  counts_.bytes -= entries_->erase(key);
  while (counts_.bytes + size > max_bytes_) counts_.bytes -= entries_->evict();
  counts_.bytes += size;
  entries_->table.insert(StringHash()(key), std::move(entry));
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
