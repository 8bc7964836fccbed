#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "shorty/links/link.h"
#include "shorty/store/sql/sql.h"

namespace shorty {

/// Finds SQLite's links by their targets, inside one transaction. An ordinary index would cost each
/// create a random page. The table `link_targets` instead leaves out a *tail* of the newest
/// links, and takes those in together, so that many of them share a page. Small writes
/// take in one *slice* of the hashes at a time, so that none of them is slow.
class TargetIndex {
 public:
  TargetIndex(SqlConnection& sql, SqlAccess access) : sql_(sql), access_(access) {}

  /// Call these once a link's row has been written, or deleted.
  void add(const Link& link);
  void change(const Link& before, const Link& after);
  void remove(const Link& link);

  /// Call it after the last of those.
  void take_in_what_is_due();

  /// The IDs in the tail that have this target_hash, falling. A writer finds none, since it takes
  /// the tail in first.
  std::vector<std::int64_t> search_tail(std::int64_t hash);

  /// The table has every link up to this ID, and the tail is all others.
  std::int64_t end() { return ends().lowest; }

  /// Gives `report` the ID of each link that the table should have, and lacks.
  void verify(const std::function<void(std::int64_t)>& report);

 private:
  /// Each slice has been taken in up to some ID.
  struct Ends {
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
  };

  /// A target's hash, and a link's ID.
  using Entry = std::pair<std::int64_t, std::int64_t>;

  static Entry entry_of(const Link& link);
  const Ends& ends();
  std::vector<Entry> read_tail(std::optional<std::int64_t> slice);
  void insert(const Entry& entry);
  void take_in_tail();
  void take_in_oldest_slice();
  void end_all_slices_at(std::int64_t id);

  SqlConnection& sql_;
  const SqlAccess access_;
  std::optional<Ends> ends_;
  /// What this transaction has added to the tail.
  std::int64_t added_ = 0;
  std::int64_t newest_id_ = 0;
  bool keeps_no_tail_ = false;
  /// A reader's copy.
  std::optional<std::vector<Entry>> tail_;
};

}  // namespace shorty
