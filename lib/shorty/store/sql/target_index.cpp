#include "shorty/store/sql/target_index.h"

#include <algorithm>

#include "shorty/ids/schemes/snowflake.h"
#include "shorty/store/sql/link_rows.h"

namespace shorty {
namespace {

// A reader goes through the whole tail, so these two bound it. Its time ends at the newest link,
// not at the present: the tail of a burst stays until later writes take it in.
constexpr std::int64_t kTargetTailIds = 3 * kSecondMs * kSnowflakesInAMs;
constexpr std::int64_t kTargetTailLinks = 262'144;

/// As many as `target_slices` has rows. Each has an equal range of the hashes, which have 31 bits.
constexpr std::int64_t kTargetSlices = 8;
constexpr std::int64_t kHashesInASlice = (std::int64_t{1} << 31) / kTargetSlices;

/// Each slice costs a reading of the tail, which a write of this many links does better to save.
constexpr std::int64_t kBulkTargets = 1024;

}  // namespace

TargetIndex::Entry TargetIndex::entry_of(const Link& link) {
  return {target_hash(link.target), link.id};
}

void TargetIndex::add(const Link& link) {
  if (link.id <= ends().highest) return insert(entry_of(link));
  if (keeps_no_tail_) {
    insert(entry_of(link));
    return end_all_slices_at(link.id);
  }
  newest_id_ = std::max(newest_id_, link.id);
  if (++added_ % kTargetTailLinks == 0) take_in_tail();
}

void TargetIndex::change(const Link& before, const Link& after) {
  if (before.target == after.target) return;
  remove(before);
  insert(entry_of(after));
}

void TargetIndex::remove(const Link& link) {
  sql_.send("DELETE FROM link_targets WHERE hash = ?1 AND link_id = ?2",
            {target_hash(link.target), link.id});
}

void TargetIndex::take_in_what_is_due() {
  if (added_ == 0) return;
  if (added_ >= kBulkTargets) {
    if (newest_id_ - ends().lowest > kTargetTailIds) take_in_tail();
  } else if (newest_id_ - ends().highest > kTargetTailIds / kTargetSlices) {
    take_in_oldest_slice();
  }
}

std::vector<std::int64_t> TargetIndex::search_tail(std::int64_t hash) {
  if (access_ == SqlAccess::write) {
    if (!std::exchange(keeps_no_tail_, true)) take_in_tail();
    return {};
  }
  if (!tail_) tail_ = read_tail({});
  std::vector<std::int64_t> ids;
  auto entry = std::upper_bound(tail_->begin(), tail_->end(), Entry{hash, INT64_MAX});
  while (entry != tail_->begin() && (--entry)->first == hash) ids.push_back(entry->second);
  return ids;
}

void TargetIndex::verify(const std::function<void(std::int64_t)>& report) {
  sql_.query(
      "SELECT id FROM links WHERE id <= coalesce((SELECT last_id FROM target_slices WHERE slice = "
      "target_hash / ?1), id) AND NOT EXISTS (SELECT 1 FROM link_targets WHERE hash = target_hash "
      "AND link_id = id)",
      {kHashesInASlice}, [&](SqlRow& row) { report(row.integer()); });
}

const TargetIndex::Ends& TargetIndex::ends() {
  if (!ends_) {
    const auto read = [](SqlRow& row) { return Ends{row.integer(), row.integer()}; };
    ends_ = sql_.one("SELECT min(last_id), max(last_id) FROM target_slices", {}, read);
  }
  return ends_.value();
}

/// SQLite's own sorting takes twice as long.
std::vector<TargetIndex::Entry> TargetIndex::read_tail(std::optional<std::int64_t> slice) {
  std::vector<Entry> entries = sql_.all(
      "SELECT target_hash, id FROM links WHERE id > ?1 AND (?2 IS NULL OR target_hash / ?3 = ?2)",
      {end(), slice, kHashesInASlice}, [](SqlRow& row) {
        return Entry{row.integer(), row.integer()};
      });
  std::sort(entries.begin(), entries.end());
  return entries;
}

void TargetIndex::insert(const Entry& entry) {
  sql_.add_row("INSERT INTO link_targets (hash, link_id) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
               {entry.first, entry.second});
}

void TargetIndex::take_in_tail() {
  const std::int64_t last_id = std::max(sql_.integer("SELECT max(id) FROM links"), ends().highest);
  if (last_id == end()) return;
  for (const Entry& entry : read_tail({})) insert(entry);
  end_all_slices_at(last_id);
}

void TargetIndex::take_in_oldest_slice() {
  const std::int64_t slice =
      sql_.integer("SELECT slice FROM target_slices WHERE last_id = ?1", {end()});
  for (const Entry& entry : read_tail(slice)) insert(entry);
  sql_.send("UPDATE target_slices SET last_id = ?2 WHERE slice = ?1", {slice, newest_id_});
  ends_.reset();
}

void TargetIndex::end_all_slices_at(std::int64_t id) {
  sql_.execute_apart("UPDATE target_slices SET last_id = ?1", {id});
  ends_ = {id, id};
}

}  // namespace shorty
