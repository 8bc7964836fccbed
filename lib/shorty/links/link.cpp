#include "shorty/links/link.h"

namespace shorty {

std::vector<std::string> Destination::all_targets() const {
  std::vector<std::string> targets{target};
  if (!path_template.empty()) targets.push_back(path_template);
  for (const Rule& rule : rules.rules()) targets.push_back(rule.target);
  return targets;
}

std::vector<std::string> Link::other_keys() const {
  std::vector<std::string> others = other_aliases;
  if (!alias.empty() && !generated_key.empty()) others.insert(others.begin(), generated_key);
  return others;
}

std::vector<std::string> Link::keys() const {
  std::vector<std::string> all = other_keys();
  if (!key().empty()) all.insert(all.begin(), key());
  return all;
}

LinkState state_of(const Destination& link, std::int64_t visits, UnixMs now) {
  if (link.disabled) return LinkState::disabled;
  if (link.expires_at && now >= *link.expires_at) return LinkState::expired;
  if (link.starts_at && now < *link.starts_at) return LinkState::not_started;
  if (link.max_visits && visits >= *link.max_visits) return LinkState::used_up;
  return LinkState::live;
}

LinkState state_of(const Link& link, UnixMs now) {
  return link.deleted_at ? LinkState::deleted : state_of(link, link.visits, now);
}

}  // namespace shorty
