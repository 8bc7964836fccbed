#include "shorty/links/link_order.h"

#include <algorithm>
#include <tuple>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {

LinkOrder order_named(std::string_view name) {
  const auto* found = std::find(kOrderNames.begin(), kOrderNames.end(), name);
  if (found != kOrderNames.end()) return static_cast<LinkOrder>(found - kOrderNames.begin());
  throw Error(ErrorCode::invalid,
              fmt::format("links can be sorted by created, visits or key, not {}", quote(name)),
              "sort");
}

SortPlace::SortPlace(const Link& link, LinkOrder order) : id(link.id) {
  if (order == LinkOrder::created) number = std::max<UnixMs>(link.created_at, 0);
  if (order == LinkOrder::visits) number = link.visits;
  if (order == LinkOrder::key) key = link.key();
}

SortPlace::SortPlace(std::string_view cursor)
    : number(parse_integer("the cursor", take_until(cursor, '-'), 0, INT64_MAX)),
      id(parse_integer("the cursor", take_until(cursor, '-'), 0, INT64_MAX)),
      key(cursor) {}

std::string SortPlace::cursor() const { return fmt::format("{}-{}-{}", number, id, key); }

bool SortPlace::operator<(const SortPlace& other) const {
  return std::tie(other.number, key, other.id) < std::tie(number, other.key, id);
}

}  // namespace shorty
