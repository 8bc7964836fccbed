#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/link_table.h"
#include "shorty/links/search/searched_text.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

/// Spares a search from reading every link, inside one transaction. Each engine has its own kind.
class SearchIndex {
 public:
  virtual ~SearchIndex() = default;

  /// As LinkTable::list, for a filter that has a search.
  virtual std::vector<Link> find(const LinkFilter& filter) = 0;

  /// Call these once a link's row has been written, or deleted.
  virtual void note(const Link& link, bool is_new) = 0;
  virtual void forget(std::int64_t link_id) = 0;

  /// For links that came by a migration or a copy.
  virtual void fill() = 0;

  /// Gives `report` the ID of each link that a search could miss.
  virtual void verify(const std::function<void(std::int64_t)>& report) = 0;
};

std::unique_ptr<SearchIndex> search_index_of(SqlConnection& sql);

/// The columns of `links` that are searched. The first few hold URLs.
inline constexpr std::string_view kSearchedColumns =
    "target, path_template, rules, title, alias, generated_key, other_aliases, tags";
inline constexpr std::size_t kSearchedColumnCount = 8;

/// Adds the value of one of those columns, by its place among them.
inline void add_searched_column(SearchedText& text, std::size_t place, std::string_view value) {
  constexpr std::size_t kUrlColumns = 3;
  place < kUrlColumns ? text.add_urls(value) : text.add_words(value);
}

/// The values of those columns.
using SearchedValues = std::array<std::string, kSearchedColumnCount>;
SearchedValues searched_values(const Link& link);
SearchedValues searched_values(SqlRow& row);

}  // namespace shorty
