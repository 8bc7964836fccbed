#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/domains.h"
#include "shorty/links/search/searched_text.h"
#include "shorty/service/store.h"

namespace shorty {

/// One phrase of a search. It finds the links whose text has it, and those whose short URL it is.
class SearchPhrase {
 public:
  SearchPhrase(std::string_view phrase, Tables& tables, const Domains& domains);

  [[nodiscard]] bool finds(const Link& link, const SearchedText& text) const;

  /// As LinkTable::list, of links among which are all that it finds.
  [[nodiscard]] std::vector<Link> candidates(LinkTable& links, LinkFilter filter) const;

 private:
  std::vector<std::string> spellings_;
  std::vector<std::int64_t> named_ids_;
};

}  // namespace shorty
