#include "shorty/service/links/suggestions.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/lookup.h"
#include "shorty/links/keys/nearest_names.h"

namespace shorty {
namespace {

constexpr std::size_t kMostSuggestions = 5;
// These bound the work for a miss, however many links there are.
constexpr std::size_t kLongestTyped = 400;
constexpr std::int64_t kNamesOnEachSide = 2500;
constexpr std::size_t kMostLinksRead = 25;

}  // namespace

std::vector<Suggestion> suggest_links(Tables& tables, const Domain& domain, std::string_view typed,
                                      UnixMs now) {
  if (typed.size() > kLongestTyped || !is_utf8(typed) || contains(typed, '\0')) return {};
  std::vector<std::string> names = tables.keys.shared_aliases(domain.id, typed, kNamesOnEachSide);
  if (domain.fallback) {
    for (std::string& name : tables.keys.shared_aliases(kDefaultDomain, typed, kNamesOnEachSide))
      names.push_back(std::move(name));
  }
  names = nearest_names(to_nfc(typed), names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min(names.size(), kMostLinksRead));
  std::vector<Suggestion> suggestions;
  for (std::string& name : names) {
    // As a visit finds it, since the domain's own link may stand before the one it falls back on.
    auto id = find_exactly(tables.keys, domain.id, name);
    if (!id && domain.fallback) id = find_exactly(tables.keys, kDefaultDomain, name);
    const std::optional<Link> link = id ? tables.links.by_id(*id) : std::nullopt;
    if (!link || !link->shared || state_of(*link, now) != LinkState::live) continue;
    suggestions.push_back({std::move(name), link->title});
    if (suggestions.size() == kMostSuggestions) break;
  }
  return suggestions;
}

}  // namespace shorty
