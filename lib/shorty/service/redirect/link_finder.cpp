#include "shorty/service/redirect/link_finder.h"

#include <memory>

namespace shorty {

std::optional<FoundLink> LinkFinder::at_hand(KeyScope domain, const ShortPath& path, UnixMs now) {
  return fetch(domain, path, now);
}

FoundLink LinkFinder::fetch(KeyScope domain, const ShortPath& path, UnixMs now) {
  if (FoundLink found = from_cache(domain, path, now, true); found.link) return found;
  const std::optional<KeyRange> range = range_for(domain, path);
  if (!range) return {};
  const LinkCache::Ticket ticket = cache_.ticket_for(range->stem);
  return keep(domain, from_store(*range, domain, path), ticket, now);
}

FoundLink LinkFinder::from_cache(KeyScope domain, const ShortPath& path, UnixMs now, bool counted) {
  FoundLink found = by_names(path, [&](std::string_view name) {
    return cache_.find(cache_name(domain, name), now, counted);
  });
  if (counted && !found.link) cache_.count_miss();
  return found;
}

std::optional<KeyMatch> LinkFinder::from_store(const KeyRange& range, KeyScope domain,
                                               const ShortPath& path) {
  std::vector<KeyRow> rows;
  store_.read_briefly([&](Tables& tables) { rows = tables.keys.rows(range); });
  ++counts_.primary;
  return match_path(std::move(rows), domain, path);
}

FoundLink LinkFinder::keep(KeyScope domain, std::optional<KeyMatch> match, LinkCache::Ticket ticket,
                           UnixMs now) {
  if (!match) return {};
  RedirectRecord& link = match->row.link;
  if (match->cache_name.empty() || !can_be_cached(link, now)) {
    return {std::make_shared<const RedirectRecord>(std::move(link)), match->rest_size};
  }
  return {cache_.remember(cache_name(domain, match->cache_name), std::move(link), ticket, now),
          match->rest_size};
}

void LinkFinder::catch_up() {
  const std::scoped_lock lock(reading_);
  Notices notices;
  store_.read_briefly([&](Tables& tables) {
    rules_.in(tables);
    std::int64_t from = last_notice_;
    if (!has_started_) {
      from =
          std::max<std::int64_t>(tables.events.notices_after({}).last - notices_of_interest(), 0);
    }
    notices = tables.events.notices_after(from);
  });
  take_in(notices);
  last_notice_ = notices.last;
  has_started_ = true;
}

void LinkFinder::take_in(const Notices& notices) {
  if (notices.incomplete) cache_.clear();
  for (const std::vector<std::string>& keys : notices.keys) forget(keys);
}

void LinkFinder::take_in_own_change(const StaleKeys& stale) { forget(stale.keys); }

void LinkFinder::forget(const std::vector<std::string>& keys) {
  for (const std::string& key : keys) cache_.forget(place_of(key).stem);
}

void LinkFinder::require_a_source() {
  if (cache_.counts().bytes > 0) return;
  store_.read_briefly([](Tables& tables) { tables.ids.state(); });
}

}  // namespace shorty
