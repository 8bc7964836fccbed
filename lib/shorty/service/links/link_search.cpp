#include "shorty/service/links/link_search.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/lookup.h"

namespace shorty {
namespace {

/// The links, deleted or not, of which `phrase` is a short URL in any letter case.
std::vector<std::int64_t> links_named_by(std::string_view phrase, KeyTable& keys,
                                         const Domains& domains) {
  const LinkRef ref{.key = std::string(trim_unicode(phrase))};
  const Domains::Pasted pasted = domains.read(ref);
  if (!pasted.has_host || pasted.is_foreign) return {};
  std::string key = pasted.path.key + percent_decode(pasted.path.rest);
  if (key.ends_with('/')) key.pop_back();
  if (key.empty() || !is_utf8(key)) return {};
  const std::string folded = fold_case(key);
  std::vector<std::int64_t> ids;
  for (const KeyRow& row : rows_around(keys, pasted.domain.id, key)) {
    if (fold_case(row.key) == folded) ids.push_back(row.link.link_id);
  }
  for (const RetiredKey& row : keys.retired(pasted.domain.id, place_of(key))) {
    if (fold_case(row.key) == folded) ids.push_back(row.link_id);
  }
  return ids;
}

}  // namespace

SearchPhrase::SearchPhrase(std::string_view phrase, Tables& tables, const Domains& domains)
    : spellings_{fold_case(phrase)}, named_ids_(links_named_by(phrase, tables.keys, domains)) {
  // A URL that was typed partly encoded is neither the stored target nor the decoded one.
  if (is_ascii(phrase) && !contains(phrase, ' ')) return;
  if (const std::string typed = as_typed(phrase); typed != phrase)
    spellings_.push_back(fold_case(typed));
}

bool SearchPhrase::finds(const Link& link, const SearchedText& text) const {
  return std::find(named_ids_.begin(), named_ids_.end(), link.id) != named_ids_.end() ||
         std::any_of(spellings_.begin(), spellings_.end(),
                     [&](const std::string& spelling) { return text.holds(spelling); });
}

std::vector<Link> SearchPhrase::candidates(LinkTable& links, LinkFilter filter) const {
  std::vector<Link> all;
  for (const std::string& spelling : spellings_) {
    filter.search = spelling;
    for (Link& link : links.list(filter)) all.push_back(std::move(link));
  }
  for (const std::int64_t id : named_ids_) {
    if (auto link = links.by_id(id); link && filter.admits(*link)) all.push_back(std::move(*link));
  }
  std::sort(all.begin(), all.end(),
            [&](const Link& a, const Link& b) { return filter.precedes(a.id, b.id); });
  all.erase(std::unique(all.begin(), all.end(),
                        [](const Link& a, const Link& b) { return a.id == b.id; }),
            all.end());
  if (std::ssize(all) > filter.limit) all.resize(static_cast<std::size_t>(filter.limit));
  return all;
}

}  // namespace shorty
