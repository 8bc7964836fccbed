#include "shorty/service/redirect/file_finder.h"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

namespace shorty {
namespace {

constexpr std::int64_t kSlowLookupUs = 200;

/// Loops stay away from the disk this many times as long as it last kept a lookup waiting.
constexpr std::int64_t kWarinessFactor = 20;
constexpr std::int64_t kLongestWarinessUs = 1'000'000;

/// Since this thread last asked. A lookup is also slow when the thread only had to give way.
bool has_read_from_disk() {
#ifdef RUSAGE_THREAD
  thread_local std::int64_t known_blocks = 0;
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return std::exchange(known_blocks, usage.ru_inblock) != usage.ru_inblock;
#else
  return true;
#endif
}

}  // namespace

std::optional<FoundLink> FileFinder::at_hand(KeyScope domain, const ShortPath& path, UnixMs now) {
  if (FoundLink found = from_cache(domain, path, now, true); found.link) return found;
  const std::int64_t started_us = clock_.steady_us();
  if (started_us < slow_until_us_) return std::nullopt;
  return look_up(domain, path, now, started_us);
}

FoundLink FileFinder::fetch(KeyScope domain, const ShortPath& path, UnixMs now) {
  return look_up(domain, path, now, clock_.steady_us());
}

FoundLink FileFinder::look_up(KeyScope domain, const ShortPath& path, UnixMs now,
                              std::int64_t started_us) {
  const std::optional<KeyRange> range = range_for(domain, path);
  if (!range) return {};
  const LinkCache::Ticket ticket = cache_.ticket_for(range->stem);
  KeyReader::Answer answer = keys_.read(*range);
  ++counts_.primary;
  const std::int64_t ended_us = clock_.steady_us();
  if (ended_us - started_us > kSlowLookupUs && has_read_from_disk()) {
    slow_until_us_ =
        ended_us + std::min(kWarinessFactor * (ended_us - started_us), kLongestWarinessUs);
  }
  FoundLink found = keep(domain, match_path(std::move(answer.rows), domain, path), ticket, now);
  found.is_known_missing = !found.link && rules_.are_at(answer.domains_version);
  return found;
}

}  // namespace shorty
