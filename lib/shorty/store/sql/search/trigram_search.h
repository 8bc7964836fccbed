#pragma once

#include <optional>

#include "shorty/store/sql/search/search_index.h"

namespace shorty {

/// PostgreSQL's index. SQL there can only lower the case of ASCII, so a link with any other text
/// keeps it in the column `folded_text`, ready to be searched. Where the extension pg_trgm is
/// available, all of a link's text is in the index `links_by_text`.
class TrigramSearch final : public SearchIndex {
 public:
  explicit TrigramSearch(SqlConnection& sql) : sql_(sql) {}

  /// For the column `folded_text`, which is written with the link's row. Mostly it is empty.
  static std::string folded_text(const SearchedValues& values);

  /// Makes two functions. `search_index()` gives the index's definition, or null without pg_trgm.
  /// `index_searches()` builds the index if it can, also in place of one whose building was cut
  /// off.
  static void add_functions(SqlConnection& sql);

  std::vector<Link> find(const LinkFilter& filter) override;
  void note(const Link& /*link*/, bool /*is_new*/) override {}
  void forget(std::int64_t /*link_id*/) override {}
  void fill() override;
  void verify(const std::function<void(std::int64_t)>& report) override;

 private:
  bool scan(LinkFilter& rest, std::int64_t links, std::vector<Link>& found);
  bool scan_shards(LinkFilter& rest, std::int64_t links, std::vector<Link>& found);
  std::optional<std::vector<std::int64_t>> indexed_ids(const LinkFilter& filter);
  void fetch(const std::vector<std::int64_t>& ids, LinkFilter& rest, std::vector<Link>& found);
  void for_each_wrong(const std::function<void(std::int64_t, const std::string&)>& take);

  SqlConnection& sql_;
};

}  // namespace shorty
