#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "shorty/links/link_table.h"
#include "shorty/store/sql/link_rows.h"
#include "shorty/store/sql/search/search_index.h"
#include "shorty/store/sql/sql.h"
#include "shorty/store/sql/target_index.h"

namespace shorty {

class SqlLinkTable final : public LinkTable {
 public:
  explicit SqlLinkTable(SqlConnection& sql, SqlAccess access = SqlAccess::read);

  std::optional<Link> by_id(std::int64_t id) override;
  std::vector<Link> list(const LinkFilter& filter) override;
  void find_alike(const Link& like, const std::function<bool(Link&)>& take) override;
  std::set<std::string> unused_targets(std::span<const std::string_view> targets) override;
  LinkTotals totals(std::optional<std::int64_t> user_id) override;
  std::vector<Link> ranked(std::optional<std::int64_t> user_id, LinkRanking ranking,
                           std::int64_t skipped, std::int64_t limit) override;
  std::vector<LinkEnd> ends_after(std::int64_t id, std::int64_t limit, UnixMs now) override;
  bool insert(const Link& link) override;
  void update(const Link& before, const Link& after) override;
  void erase(const Link& link) override;

  /// Call it once the work has gone well.
  void finish();

 private:
  bool raises_highest_id(std::int64_t id);
  bool insert_row(const Link& link);
  SearchIndex& search_index();
  void index_tags(const Link& link);
  void unindex_tags(const Link& link);

  SqlConnection& sql_;
  std::unique_ptr<SearchIndex> search_index_;
  /// PostgreSQL has an ordinary index instead.
  std::optional<TargetIndex> targets_;
  LinkValues values_;
  std::optional<std::int64_t> highest_id_;
  bool has_held_rows_ = false;
};

}  // namespace shorty
