#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/link.h"

namespace shorty {

/// Selects links. An empty condition selects all.
struct LinkFilter {
  /// Part of a key, target, title or tag, in any letter case.
  std::string search;
  std::string tag;
  std::string user;
  /// Only the links that come after this ID in the chosen order.
  std::optional<std::int64_t> after_id;
  bool oldest_first = false;
  std::int64_t limit = 100;
};

struct IdentifiedDestination : Destination {
  std::int64_t link_id = 0;
};

/// A destination, and a position that the change log had reached when it was read.
struct DatedDestination : IdentifiedDestination {
  std::int64_t read_at = 0;
};

inline constexpr std::int64_t kChangesKept = 10'000;

/// The keys whose links were edited or deleted, in commit order.
struct KeyChanges {
  std::vector<std::string> keys;
  /// The position to ask from next time.
  std::int64_t position = 0;
  /// The log no longer reaches back far enough, so any link may have changed.
  bool incomplete = false;
};

struct LinkTotals {
  std::int64_t links = 0;
  std::int64_t visits = 0;
};

enum class LinkRanking { most_visited, least_visited, newest, random };

/// The links and their keys, inside one transaction.
class LinkTable {
 public:
  virtual ~LinkTable() = default;

  virtual std::optional<Link> by_id(std::int64_t id) = 0;
  virtual std::optional<Link> by_key(std::string_view key) = 0;
  /// As by_key, but reads no more than a redirect needs.
  virtual std::optional<IdentifiedDestination> destination(std::string_view key) = 0;
  /// For a replica, which may have a change before the synchronous standby does: empty unless the
  /// link, as it is here, is sure to outlive a failover.
  virtual std::optional<DatedDestination> settled_destination(std::string_view key) = 0;
  /// Newest first.
  virtual std::vector<Link> by_target(std::string_view target, std::string_view user) = 0;
  virtual std::vector<Link> list(const LinkFilter& filter) = 0;

  /// These two read all of a user's links, or everyone's for an empty `user`.
  virtual LinkTotals totals(std::string_view user) = 0;
  virtual std::vector<Link> ranked(std::string_view user, LinkRanking ranking, std::int64_t skipped,
                                   std::int64_t limit) = 0;

  struct Alias {
    std::string text;
    std::int64_t link_id = 0;
  };
  /// The aliases that equal `alias` in any letter case, the oldest link's first.
  virtual std::vector<Alias> aliases_like(std::string_view alias) = 0;

  /// Points a key at a link, unless it is taken. A link's keys are claimed before it is written.
  [[nodiscard]] virtual bool claim_key(std::string_view key, bool is_alias,
                                       std::int64_t link_id) = 0;

  /// The link's user must exist. Its visits are the VisitTable's to write.
  virtual void insert(const Link& link) = 0;
  /// These two also write the change log. Removing a link frees its keys and drops its visits.
  virtual void update(const Link& before, const Link& after) = 0;
  virtual void remove(const Link& link) = 0;

  /// With no `position`, gives only the log's end.
  virtual KeyChanges changes_since(std::optional<std::int64_t> position) = 0;
};

}  // namespace shorty
