#include "shorty/service/redirect/link_finder.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/lookup.h"

namespace shorty {
namespace {

bool can_be_cached(const Destination& link, UnixMs now) {
  return !link.is_protected() && state_of(link, 0, now) == LinkState::live;
}

bool can_be_stored_key(std::string_view key) { return is_utf8(key) && !has_control(key); }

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

LinkCache::Value LinkFinder::at_hand(std::string_view key, UnixMs now) {
  if (service_.changes().is_late()) return nullptr;
  LinkCache::Lookup cached = service_.cache().find(key, now);
  if (cached.value || service_.store().is_remote() || !can_be_stored_key(key)) {
    return std::move(cached.value);
  }
  return keep(key, from_primary(key), cached.generation, now);
}

LinkCache::Value LinkFinder::fetch(std::string_view key, UnixMs now) {
  if (!can_be_stored_key(key)) return nullptr;
  service_.changes().await();
  return fetches_.get(key, [&] {
    // Another request may have fetched it while this one was queued.
    const LinkCache::Lookup cached = service_.cache().find_again(key, now);
    if (cached.value) return cached.value;
    std::optional<DatedDestination> link = from_shared_cache(key, now);
    if (!link) {
      link = from_replica(key, now);
      if (!link) link = from_primary(key);
      if (link) share(key, *link, now);
    }
    return keep(key, std::move(link), cached.generation, now);
  });
}

std::optional<Link> LinkFinder::forgivingly(std::string_view key) {
  return searches_.get(key, [&] {
    std::optional<Link> link;
    service_.store().read_briefly(
        [&](Tables& tables) { link = find_forgivingly(tables.links, key); });
    return link;
  });
}

void LinkFinder::require_a_source() {
  const auto probe = [](Tables& tables) { tables.ids.state(); };
  if (service_.cache().counts().bytes == 0 && !read_replica(probe))
    service_.store().read_briefly(probe);
}

bool LinkFinder::is_trusted(std::string_view key, const std::optional<DatedDestination>& copy,
                            UnixMs now) {
  return copy && can_be_cached(*copy, now) && service_.changes().is_unchanged(key, copy->read_at);
}

std::optional<DatedDestination> LinkFinder::from_shared_cache(std::string_view key, UnixMs now) {
  std::optional<DatedDestination> copy;
  if (copies_.shared_cache != nullptr) succeeds([&] { copy = copies_.shared_cache->find(key); });
  if (!is_trusted(key, copy, now)) return std::nullopt;
  ++counts_.shared_cache;
  return copy;
}

std::optional<DatedDestination> LinkFinder::from_replica(std::string_view key, UnixMs now) {
  std::optional<DatedDestination> copy;
  read_replica([&](Tables& tables) { copy = tables.links.settled_destination(key); });
  if (!is_trusted(key, copy, now)) return std::nullopt;
  ++counts_.replica;
  return copy;
}

std::optional<DatedDestination> LinkFinder::from_primary(std::string_view key) {
  const std::int64_t read_at = service_.changes().position();
  std::optional<DatedDestination> link;
  service_.store().read_briefly([&](Tables& tables) {
    if (auto found = tables.links.destination(key)) link = {std::move(*found), read_at};
  });
  ++counts_.primary;
  return link;
}

void LinkFinder::share(std::string_view key, const DatedDestination& link, UnixMs now) const {
  if (copies_.shared_cache == nullptr || !can_be_cached(link, now)) return;
  const std::int64_t life_ms = std::min(link.expires_at.value_or(INT64_MAX) - now, kDayMs);
  succeeds([&] { copies_.shared_cache->put(key, link, life_ms); });
}

LinkCache::Value LinkFinder::keep(std::string_view key, std::optional<DatedDestination> link,
                                  std::uint64_t generation, UnixMs now) {
  if (!link) return nullptr;
  auto value = std::make_shared<const IdentifiedDestination>(std::move(*link));
  if (can_be_cached(*value, now)) service_.cache().remember(key, value, generation, now);
  return value;
}

bool LinkFinder::read_replica(const Store::Work& work) {
  const std::size_t count = copies_.replicas.size();
  const std::size_t first = next_replica_++;
  for (std::size_t i = 0; i < count; ++i) {
    if (succeeds([&] { copies_.replicas[(first + i) % count]->read_briefly(work); })) return true;
  }
  return false;
}

}  // namespace shorty
