#pragma once

#include "shorty/links/link_table.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

/// What links are found by: FNV-1a, folded to 31 bits to keep the index small. It is stored, so it
/// can never change.
std::int64_t target_hash(std::string_view target);

class SqlLinkTable final : public LinkTable {
 public:
  explicit SqlLinkTable(SqlConnection& sql) : sql_(sql) {}

  std::optional<Link> by_id(std::int64_t id) override;
  std::optional<Link> by_key(std::string_view key) override;
  std::optional<IdentifiedDestination> destination(std::string_view key) override;
  std::optional<DatedDestination> settled_destination(std::string_view key) override;
  std::vector<Link> by_target(std::string_view target, std::string_view user) override;
  std::vector<Link> list(const LinkFilter& filter) override;
  LinkTotals totals(std::string_view user) override;
  std::vector<Link> ranked(std::string_view user, LinkRanking ranking, std::int64_t skipped,
                           std::int64_t limit) override;
  std::vector<Alias> aliases_like(std::string_view alias) override;
  bool claim_key(std::string_view key, bool is_alias, std::int64_t link_id) override;
  void insert(const Link& link) override;
  void update(const Link& before, const Link& after) override;
  void remove(const Link& link) override;
  KeyChanges changes_since(std::optional<std::int64_t> position) override;

 private:
  SqlConnection& sql_;
};

}  // namespace shorty
