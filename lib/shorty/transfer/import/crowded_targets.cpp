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

void CrowdedTargets::add(Hashes& hashes, const Link& link) {
  for (const bool with_creation_time : {false, true}) {
    hashes.emplace(hash_of(link, with_creation_time), link.id);
  }
}

std::optional<std::int64_t> CrowdedTargets::link_like(LinkTable& links, const Link& row,
                                                      bool with_creation_time) {
  const auto find_in = [&](const Hashes& hashes) -> std::optional<std::int64_t> {
    const auto found =
        hashes.empty() ? hashes.end() : hashes.find(hash_of(row, with_creation_time));
    return found == hashes.end() ? std::nullopt : std::optional(found->second);
  };
  if (knows(row)) return find_in(crowds_.at(crowd_of(row)));
  Hashes hashes;
  std::size_t count = 0;
  links.find_alike(row, [&](const Link& link) {
    add(hashes, link);
    ++count;
    return false;
  });
  const std::optional<std::int64_t> id = find_in(hashes);
  if (count >= kCrowd) crowds_.emplace(crowd_of(row), std::move(hashes));
  return id;
}

void CrowdedTargets::note(const Link& link) {
  if (knows(link)) add(crowds_.at(crowd_of(link)), link);
}

bool CrowdedTargets::knows(const Link& row) const {
  return !crowds_.empty() && crowds_.contains(crowd_of(row));
}

}  // namespace shorty
