#include "shorty/transfer/import/placement.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/keys/lookup.h"
#include "shorty/service/links/link_holders.h"
#include "shorty/transfer/import/row_changes.h"

namespace shorty {
namespace {

using Outcome = Placement::Outcome;

std::optional<Link> holder_of(Tables& tables, std::int64_t domain_id, std::string_view key) {
  for (const KeyRow& row : rows_around(tables.keys, domain_id, key)) {
    if (row.key == key) return tables.links.by_id(row.link.link_id);
  }
  return std::nullopt;
}

Outcome reject(ImportRow& row, const std::string& cause) {
  row.error = Error(ErrorCode::conflict, cause);
  return Outcome::rejected;
}

/// False, with the row rejected, past the limit, since the link's export could not be imported.
bool append_keys(ImportRow& row, Link& link, const std::vector<std::string>& keys) {
  link.other_aliases.insert(link.other_aliases.end(), keys.begin(), keys.end());
  if (keys.empty() || link.other_aliases.size() <= kMaxOtherAliases) return true;
  reject(row, fmt::format("the key {} would take the link {} over the limit of {} other keys",
                          quote(keys.back()), quote(link.key()), kMaxOtherAliases));
  return false;
}

}  // namespace

void Placement::stock_up(std::size_t rows, std::size_t rows_without_key) {
  constexpr std::size_t kAtOnce = 65'536;
  // For generated keys and IDs that turn out to be taken.
  constexpr std::size_t kSpares = 16;
  // IDs first: they refuse a wrong clock, which would otherwise move the key counter.
  while (ids_.size() < rows + kSpares) {
    for (const std::int64_t id :
         service_.ids().link_ids(std::min(rows + kSpares - ids_.size(), kAtOnce))) {
      ids_.push(std::to_string(id));
    }
  }
  const std::size_t keys = rows_without_key == 0 ? 0 : rows_without_key + kSpares;
  while (keys_.size() < keys) {
    for (const std::string& key : service_.keys().take(std::min(keys - keys_.size(), kAtOnce))) {
      keys_.push(key);
    }
  }
}

void Placement::begin(Tables& tables) {
  tables_ = &tables;
  new_targets_ = new_real_targets_ = NewTargets(crowds_);
  writer_.emplace(tables, actor_, service_.clock().now());
  rules_ = service_.rules().in(tables);
}

std::int64_t Placement::domain_for(const ImportRow& row) {
  if (!row.new_domain) return row.link.domain_id;
  const std::string& host = row.new_domain->host;
  if (const auto known = new_domains_.find(host); known != new_domains_.end()) return known->second;
  if (store_ == Store::scratch) return new_domains_[host] = INT32_MAX - std::ssize(new_domains_);
  const Domain* added = rules_->domains().added(host);
  if (added != nullptr && added->host == host) return new_domains_[host] = added->id;
  tables_->domains.put(*row.new_domain);
  for (const Domain& domain : tables_->domains.all()) {
    if (domain.host == host) new_domains_[host] = domain.id;
  }
  return new_domains_.at(host);
}

/// A group that the file names is added without members.
void Placement::find_group(Link& link) {
  if (link.group.empty()) return;
  const std::optional<Group> group = tables_->groups.group(link.group);
  link.group_id = group ? group->id : tables_->groups.add(link.group, service_.clock().now()).id;
}

Outcome Placement::place(ImportRow& row, std::span<const ImportRow> later_rows) {
  if (row.error) return Outcome::rejected;
  Link& link = row.link;
  if (store_ == Store::real && !row.new_domain &&
      rules_->domains().with_id(link.domain_id) == nullptr) {
    return reject(row, "its domain has been removed meanwhile");
  }
  link.domain_id = domain_for(row);
  if (row.continues) {
    const auto holder = holder_of(*tables_, link.domain_id, link.key());
    if (holder && holder->target == link.target && holder->created_at == link.created_at) {
      add_visit_counts(holder->id, row.visit_counts);
    }
    return Outcome::merged;
  }
  if (ids_.size() == 0) return Outcome::out_of_stock;
  const std::size_t own_warning_size = row.warning.size();
  // An export of a link that has been deleted since brings that very link back.
  std::optional<Link> deleted = link.id != 0 ? tables_->links.by_id(link.id) : std::nullopt;
  if (deleted && (!deleted->deleted_at || deleted->created_at != link.created_at ||
                  deleted->domain_id != link.domain_id || link.key().empty())) {
    row.warn("gets a new ID, since another link has its own");
    link.id = 0;
    deleted.reset();
  }
  if (link.id == 0) link.id = std::stoll(ids_.pop());
  find_group(link);
  const Outcome outcome =
      link.key().empty() ? place_keyless(row, later_rows) : place_keyed(row, deleted);
  // A link that is updated keeps its ID.
  if (outcome == Outcome::updated) row.warning = row.warning.substr(0, own_warning_size);
  if (outcome != Outcome::imported) return outcome;
  if (options_.update) settled_.insert(link.id);
  const VisitTotals had = deleted ? VisitTotals{deleted->visits, deleted->bots} : VisitTotals();
  if (link.visits > had.visits || link.bots > had.bots) {
    tables_->visits.put_totals(link.id,
                               {std::max(link.visits, had.visits), std::max(link.bots, had.bots)});
  }
  add_visit_counts(link.id, row.visit_counts);
  return outcome;
}

/// False if one of its keys is taken.
bool Placement::add(Link& link) {
  using Added = LinkWriter::Added;
  Added added = writer_->add(link, Action::import);
  for (; added == Added::id_taken; added = writer_->add(link, Action::import)) {
    if (ids_.size() == 0)
      fail(ErrorCode::unavailable, "the IDs for this import ran out; run it again");
    link.id = std::stoll(ids_.pop());
  }
  if (added == Added::added) note_added(link);
  return added == Added::added;
}

void Placement::note_added(const Link& link) {
  crowds_.note(link);
  new_targets_.remove(link.target);
}

Outcome Placement::place_keyless(ImportRow& row, std::span<const ImportRow> later_rows) {
  Link& link = row.link;
  const bool is_new = new_targets_.has(tables_->links, row, later_rows);
  if (const auto id =
          is_new ? std::nullopt : crowds_.link_like(tables_->links, link, row.has_creation_time)) {
    if (options_.lists_rows) link.generated_key = tables_->links.by_id(*id).value_or(Link()).key();
    row.warning.clear();
    return Outcome::unchanged;
  }
  while (keys_.size() > 0) {
    link.generated_key = keys_.pop();
    if (add(link)) return Outcome::imported;
  }
  link.generated_key.clear();
  return Outcome::out_of_stock;
}

Outcome Placement::place_keyed(ImportRow& row, const std::optional<Link>& deleted) {
  Link& link = row.link;
  // Most rows have keys that are free, and claiming them is the only look-up that they need.
  if (!deleted && add(link)) return Outcome::imported;
  std::optional<Link> holder;
  std::vector<std::string> free_keys;
  for (std::string& key : link.keys()) {
    std::optional<Link> existing = holder_of(*tables_, link.domain_id, key);
    const bool may_change = options_.update && existing && (!holder || holder->id == existing->id);
    if (existing && existing->target != link.target && !may_change) {
      return reject(row, fmt::format("the key {} is taken, and leads to {}", quote(key),
                                     quote(existing->target)));
    }
    if (!existing) free_keys.push_back(std::move(key));
    if (!holder) holder = std::move(existing);
  }
  if (holder && options_.update) return update(row, *holder, free_keys);
  if (holder) return add_keys(row, *holder, free_keys);
  if (!deleted) {
    fail(ErrorCode::unavailable, "the key {} leads to no link; run 'shorty check'",
         quote(link.key()));
  }
  writer_->set_owner(link);
  writer_->change(*deleted, link, Action::import);
  note_added(link);
  return Outcome::imported;
}

/// For a row of which `holder` has some keys already.
Outcome Placement::add_keys(ImportRow& row, const Link& holder,
                            const std::vector<std::string>& free_keys) {
  if (free_keys.empty()) {
    const std::string fields = differing_fields(holder, link_matching(row, holder));
    row.warning = fields.empty() ? ""
                                 : fmt::format(
                                       "differs from its link in {}; --update changes the "
                                       "link to match",
                                       fields);
    return Outcome::unchanged;
  }
  if (holder.user != row.link.user ||
      static_cast<const Destination&>(holder) != static_cast<const Destination&>(row.link)) {
    return reject(row, fmt::format("the link {} exists with another owner or other options, so "
                                   "the key {} is not added to it",
                                   quote(holder.key()), quote(free_keys.front())));
  }
  Link extended = holder;
  if (!append_keys(row, extended, free_keys)) return Outcome::rejected;
  writer_->change(holder, extended, Action::import);
  row.warning = "joins the existing link " + quote(holder.key());
  row.link.visits = row.link.bots = 0;
  row.visit_counts.clear();
  return Outcome::imported;
}

Outcome Placement::update(ImportRow& row, const Link& holder,
                          const std::vector<std::string>& free_keys) {
  Link wanted = link_matching(row, holder);
  const std::string fields = differing_fields(holder, wanted);
  if (!settled_.insert(holder.id).second && !fields.empty()) {
    return reject(row, fmt::format("an earlier row is for the link {} too, and differs in {}",
                                   quote(holder.key()), fields));
  }
  if (fields.empty() && free_keys.empty()) {
    row.warning.clear();
    return Outcome::unchanged;
  }
  if (!append_keys(row, wanted, free_keys)) return Outcome::rejected;
  try {
    wanted.tags = accept_tags(wanted.tags);
    const std::string owner = std::exchange(wanted.user, holder.user);
    hand_over(*tables_, *writer_, actor_, wanted, owner);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) throw;
    row.error = error;
    return Outcome::rejected;
  }
  writer_->change(holder, wanted, Action::edit);
  new_targets_.remove(wanted.target);
  if (row.lacks_password && wanted.has_password) row.warning.clear();
  return Outcome::updated;
}

void Placement::add_visit_counts(std::int64_t link_id, std::vector<VisitCount>& counts) {
  for (VisitCount& count : counts) count.link_id = link_id;
  tables_->visits.put_counts(counts);
}

void Placement::copy_rivals(Tables& real, const ImportRow& row,
                            std::span<const ImportRow> later_rows) {
  if (row.error) return;
  const auto copy = [&](std::optional<Link> link) {
    if (!link || link->deleted_at) return false;
    link->user_id = 0;
    find_group(*link);
    if (writer_->add(*link, Action::import) == LinkWriter::Added::added) note_added(*link);
    return false;
  };
  const Link& link = row.link;
  if (link.id != 0) copy(real.links.by_id(link.id));
  if (row.new_domain) return;
  for (const std::string& key : link.keys()) copy(holder_of(real, link.domain_id, key));
  if (!link.key().empty() || crowds_.knows(link)) return;
  if (!new_real_targets_.has(real.links, row, later_rows)) real.links.find_alike(link, copy);
}

}  // namespace shorty
