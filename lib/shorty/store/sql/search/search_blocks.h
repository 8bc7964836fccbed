#pragma once

#include <optional>

#include "shorty/store/sql/search/gram_set.h"
#include "shorty/store/sql/search/search_index.h"

namespace shorty {

/// SQLite's index. A *block* is a run of about a hundred links, by ID, with one GramSet of all
/// their text. A search reads only the links of blocks that have all of its grams, and the *tail*
/// of new links after the last block. So most creates write nothing here, and a link costs a few
/// bytes.
class SearchBlocks final : public SearchIndex {
 public:
  explicit SearchBlocks(SqlConnection& sql) : sql_(sql) {}

  std::vector<Link> find(const LinkFilter& filter) override;
  void note(const Link& link, bool is_new) override;
  void forget(std::int64_t link_id) override;
  void fill() override;
  void verify(const std::function<void(std::int64_t)>& report) override;

 private:
  struct Block {
    std::int64_t first_id = 0;
    std::int64_t last_id = 0;
    GramSet grams;
  };

  std::int64_t last_covered_id();
  std::optional<Block> block_nearest(std::int64_t link_id);
  void for_each_text(std::int64_t first_id, std::int64_t last_id,
                     const std::function<void(std::int64_t, std::string_view)>& take);
  std::vector<Block> cut(std::int64_t first_id, std::int64_t last_id, std::optional<Block>& rest);
  void rebuild(std::int64_t first_id, std::int64_t last_id);
  void put(const Block& block);

  SqlConnection& sql_;
  /// These two are known from a transaction's first write on.
  std::optional<std::int64_t> covered_;
  std::optional<std::int64_t> room_in_tail_;
};

}  // namespace shorty
