#include "shorty/transfer/import/placement.h"

#include <algorithm>

#include "shorty/accounts/accounts.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

using Outcome = Placement::Outcome;

std::vector<std::string> keys_of(const Link& link) {
  std::vector<std::string> keys = link.other_keys();
  if (!link.key().empty()) keys.insert(keys.begin(), link.key());
  return keys;
}

bool claim(Tables& tables, const Link& link, const std::string& key) {
  return tables.links.claim_key(key, key != link.generated_key, link.id);
}

/// Whether `existing` is what an earlier run made of a row without a key. It may have been
/// visited or disabled since.
bool stands_for(const Link& existing, const ImportRow& row) {
  const Link& link = row.link;
  return existing.title == link.title && existing.tags == link.tags &&
         existing.expires_at == link.expires_at && existing.starts_at == link.starts_at &&
         existing.max_visits == link.max_visits &&
         (!row.has_creation_time || existing.created_at == link.created_at);
}

/// Leaves alone those that are there, so that it can be repeated.
void add_visit_counts(Tables& tables, std::int64_t link_id, std::vector<VisitCount>& counts) {
  for (VisitCount& count : counts) {
    count.link_id = link_id;
    VisitCount nothing = count;
    nothing.count = 0;
    if (!tables.visits.add_to_count(nothing)) tables.visits.insert_count(count);
  }
}

Outcome reject(ImportRow& row, const std::string& cause) {
  row.error = Error(ErrorCode::conflict, cause);
  return Outcome::rejected;
}

/// For a row of which `holder` has some keys already.
Outcome add_keys(Tables& tables, ImportRow& row, const Link& holder,
                 const std::vector<std::string>& free_keys) {
  if (free_keys.empty()) return Outcome::unchanged;
  if (holder.user != row.link.user ||
      static_cast<const Destination&>(holder) != static_cast<const Destination&>(row.link)) {
    return reject(row, fmt::format("the link {} exists with another owner or other options, so "
                                   "the key {} is not added to it",
                                   quote(holder.key()), quote(free_keys.front())));
  }
  // Past the limit, its own export could not be imported.
  if (holder.other_aliases.size() + free_keys.size() > kMaxOtherAliases) {
    return reject(row,
                  fmt::format("the key {} would take the link {} over the limit of {} other keys",
                              quote(free_keys.back()), quote(holder.key()), kMaxOtherAliases));
  }
  Link extended = holder;
  for (const std::string& key : free_keys) {
    if (claim(tables, holder, key)) extended.other_aliases.push_back(key);
  }
  tables.links.update(holder, extended);
  row.warning = "joins the existing link " + quote(holder.key());
  row.link.visits = row.bots = 0;
  row.visit_counts.clear();
  return Outcome::imported;
}

}  // namespace

void Placement::stock_up(std::size_t rows, std::size_t rows_without_key) {
  constexpr std::size_t kAtOnce = 65'536;
  // For generated keys that turn out to be taken.
  constexpr std::size_t kSpareKeys = 16;
  // IDs first: they refuse a wrong clock, which would otherwise move the key counter.
  while (ids_.size() < rows) {
    for (const std::int64_t id : service_.ids().link_ids(std::min(rows - ids_.size(), kAtOnce))) {
      ids_.push(std::to_string(id));
    }
  }
  const std::size_t keys = rows_without_key == 0 ? 0 : rows_without_key + kSpareKeys;
  while (keys_.size() < keys) {
    for (const std::string& key : service_.keys().take(std::min(keys - keys_.size(), kAtOnce))) {
      keys_.push(key);
    }
  }
  known_user_.clear();
}

Outcome Placement::place(Tables& tables, ImportRow& row) {
  if (row.error) return Outcome::rejected;
  if (row.continues) {
    const auto link = tables.links.by_key(row.link.key());
    if (link && link->target == row.link.target && link->created_at == row.link.created_at) {
      add_visit_counts(tables, link->id, row.visit_counts);
    }
    return Outcome::merged;
  }
  if (ids_.size() == 0) return Outcome::out_of_stock;
  if (row.link.id != 0 && tables.links.by_id(row.link.id)) {
    row.warn("gets a new ID, since another link has its own");
    row.link.id = 0;
  }
  if (row.link.id == 0) row.link.id = std::stoll(ids_.pop());
  const Outcome outcome =
      row.link.key().empty() ? place_keyless(tables, row) : place_keyed(tables, row);
  if (outcome == Outcome::imported) {
    if (row.link.visits > 0 || row.bots > 0) {
      tables.visits.add_totals(row.link.id, {row.link.visits, row.bots});
    }
    add_visit_counts(tables, row.link.id, row.visit_counts);
  }
  return outcome;
}

Outcome Placement::place_keyless(Tables& tables, ImportRow& row) {
  Link& link = row.link;
  for (const Link& existing : tables.links.by_target(link.target, link.user)) {
    if (stands_for(existing, row)) return Outcome::unchanged;
  }
  while (keys_.size() > 0) {
    std::string key = keys_.pop();
    if (!tables.links.claim_key(key, false, link.id)) continue;
    link.generated_key = std::move(key);
    insert(tables, link);
    return Outcome::imported;
  }
  return Outcome::out_of_stock;
}

Outcome Placement::place_keyed(Tables& tables, ImportRow& row) {
  const Link& link = row.link;
  // Most rows have one key, which is free, and claiming it is the only look-up that they need.
  if (!link.other_keys().empty() || !claim(tables, link, link.key())) {
    std::optional<Link> holder;
    std::vector<std::string> free_keys;
    for (std::string& key : keys_of(link)) {
      std::optional<Link> existing = tables.links.by_key(key);
      if (existing && existing->target != link.target) {
        return reject(row, fmt::format("the key {} is taken, and leads to {}", quote(key),
                                       quote(existing->target)));
      }
      if (!existing) free_keys.push_back(std::move(key));
      if (!holder) holder = std::move(existing);
    }
    if (holder) return add_keys(tables, row, *holder, free_keys);
    for (const std::string& key : free_keys) {
      if (claim(tables, link, key)) continue;
      fail(ErrorCode::unavailable, "the key {} leads to no link; run 'shorty check'", quote(key));
    }
  }
  insert(tables, link);
  return Outcome::imported;
}

void Placement::insert(Tables& tables, const Link& link) {
  if (link.user != known_user_) ensure_user(tables.accounts, link.user, now_);
  known_user_ = link.user;
  tables.links.insert(link);
}

void Placement::copy_rivals(Tables& from, Tables& to, const ImportRow& row) {
  if (row.error) return;
  const auto copy = [&](const std::optional<Link>& link) {
    if (!link || !claim(to, *link, link->key())) return;
    for (const std::string& key : link->other_keys()) claim(to, *link, key);
    if (!to.links.by_id(link->id)) insert(to, *link);
  };
  if (row.link.id != 0) copy(from.links.by_id(row.link.id));
  for (const std::string& key : keys_of(row.link)) copy(from.links.by_key(key));
  if (!row.link.key().empty()) return;
  for (const Link& link : from.links.by_target(row.link.target, row.link.user)) copy(link);
}

}  // namespace shorty
