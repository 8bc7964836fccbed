#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "shorty/links/link.h"

namespace shorty {

/// Newest first, most visited first, or by the bytes of the key. Among equals the highest ID leads.
enum class LinkOrder { created, visits, key };
inline constexpr std::array<std::string_view, 3> kOrderNames{"created", "visits", "key"};

/// Throws Error(invalid).
LinkOrder order_named(std::string_view name);

/// Where a link stands in an order. The lesser comes first.
struct SortPlace {
  SortPlace(const Link& link, LinkOrder order);
  /// Reads what cursor() gave. Throws Error(invalid).
  explicit SortPlace(std::string_view cursor);

  [[nodiscard]] std::string cursor() const;
  bool operator<(const SortPlace& other) const;

  std::int64_t number = 0;
  std::int64_t id = 0;
  std::string key;
};

/// Keeps the first so many of the items that it is given.
template <typename Item>
struct FirstInOrder {
  void add(SortPlace place, Item item) {
    if (std::ssize(items) == limit) {
      if (!(place < items.rbegin()->first)) return;
      items.erase(std::prev(items.end()));
    }
    items.emplace(std::move(place), std::move(item));
  }

  std::int64_t limit = 1;
  std::map<SortPlace, Item> items;
};

}  // namespace shorty
