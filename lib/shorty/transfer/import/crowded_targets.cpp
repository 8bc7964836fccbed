#include "shorty/transfer/import/crowded_targets.h"

#include <fmt/format.h>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kCrowd = 8;

std::string crowd_of(const Link& link) {
  return fmt::format("{}\n{}\n{}", link.domain_id, link.user, link.target);
}

std::size_t hash_of(const Link& link, bool with_creation_time) {
  return StringHash()(fmt::format("{} {} {} {} {}\n\n{}", link.expires_at.value_or(INT64_MIN),
                                  link.starts_at.value_or(INT64_MIN), link.max_visits.value_or(0),
                                  with_creation_time ? link.created_at : INT64_MIN,
                                  join(link.tags, "\n"), link.title));
}

}  // namespace

bool CrowdedTargets::has_link_like(LinkTable& links, const Link& row, bool with_creation_time) {
  if (knows(row)) return crowds_.at(crowd_of(row)).contains(hash_of(row, with_creation_time));
  Hashes hashes;
  std::size_t count = 0;
  links.find_alike(row, [&](const Link& link) {
    hashes.insert({hash_of(link, false), hash_of(link, true)});
    ++count;
    return false;
  });
  const bool found = count > 0 && hashes.contains(hash_of(row, with_creation_time));
  if (count >= kCrowd) crowds_.emplace(crowd_of(row), std::move(hashes));
  return found;
}

void CrowdedTargets::note(const Link& link) {
  if (knows(link)) crowds_.at(crowd_of(link)).insert({hash_of(link, false), hash_of(link, true)});
}

bool CrowdedTargets::knows(const Link& row) const {
  return !crowds_.empty() && crowds_.contains(crowd_of(row));
}

}  // namespace shorty
