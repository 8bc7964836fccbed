#include "shorty/service/links/link_writer.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/link_changes.h"

namespace shorty {
namespace {

bool holds(const std::vector<std::string>& keys, const std::string& key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

std::vector<std::string> live_keys(const Link& link) {
  return link.deleted_at ? std::vector<std::string>() : link.keys();
}

/// A new key can take visits from a link that is cached: from one that it lies beneath, or from one
/// that its domain falls back on. A key that has just been generated resembles no other.
bool may_shadow_another(const Link& link, const std::vector<std::string>& keys, Action action) {
  if (link.alias.empty() && action == Action::create) return false;
  return link.domain_id != kDefaultDomain ||
         std::any_of(keys.begin(), keys.end(), [](const auto& key) { return contains(key, '/'); });
}

}  // namespace

bool LinkWriter::set_owner(Link& link) {
  bool is_new = false;
  if (actor_.user_id != 0 && link.user == actor_.user) {
    last_owner_ = {.name = actor_.user, .id = actor_.user_id};
  } else if (link.user != last_owner_.name) {
    std::optional<User> user = tables_.accounts.user(link.user);
    if ((is_new = !user)) tables_.accounts.enrol(link.user, true, now_);
    last_owner_ = {.name = link.user,
                   .id = user ? user->id : tables_.accounts.id_of(link.user).value_or(0)};
  }
  link.user_id = last_owner_.id;
  return is_new;
}

LinkWriter::Added LinkWriter::add(Link& link, Action action) {
  std::vector<std::string> keys = link.keys();
  std::size_t claimed = 0;
  while (claimed < keys.size() && tables_.keys.claim(link, keys[claimed])) ++claimed;
  if (claimed == keys.size()) {
    if (link.user_id == 0) set_owner(link);
    if (tables_.links.insert(link)) {
      if (!may_shadow_another(link, keys, action)) keys.clear();
      append_event(link, action, {}, std::move(keys));
      return Added::added;
    }
  }
  for (std::size_t i = 0; i < claimed; ++i) tables_.keys.release(link, keys[i]);
  return claimed == keys.size() ? Added::id_taken : Added::key_taken;
}

void LinkWriter::move_keys(const Link& before, const Link& after) {
  const std::vector<std::string> held = live_keys(before);
  const std::vector<std::string> wanted = live_keys(after);
  const bool leads_elsewhere = static_cast<const Destination&>(before) != after;
  if (before.deleted_at) {
    for (const std::string& key : before.keys()) tables_.keys.forget_retired(before, key);
  }
  for (const std::string& key : held) {
    if (!holds(wanted, key)) tables_.keys.release(before, key);
  }
  for (const std::string& key : wanted) {
    if (holds(held, key)) {
      if (leads_elsewhere) tables_.keys.refresh(after, key);
    } else if (!tables_.keys.claim(after, key)) {
      throw Error(ErrorCode::conflict, fmt::format("the key {} is taken", quote(key)), "alias");
    }
  }
  if (after.deleted_at) {
    for (const std::string& key : after.keys()) tables_.keys.retire(after, key);
  }
}

void LinkWriter::change(const Link& before, Link& after, Action action) {
  std::string changes = encode_changes(before, after);
  after.revision = before.revision;
  if (changes.empty()) return;
  ++after.revision;
  move_keys(before, after);
  tables_.links.update(before, after);
  std::vector<std::string> keys = after.keys();
  for (std::string& key : before.keys()) {
    if (!holds(keys, key)) keys.push_back(std::move(key));
  }
  append_event(after, action, std::move(changes), std::move(keys));
}

void LinkWriter::erase(const Link& link) {
  Link erased = link;
  erased.deleted_at = link.deleted_at.value_or(now_);
  ++erased.revision;
  move_keys(link, erased);
  append_event(erased, Action::remove, {}, erased.keys());
  tables_.events.erase_before(link.id, erased.revision);
  purge(link);
}

void LinkWriter::purge(const Link& link) {
  for (const std::string& key : link.keys()) {
    if (key != link.generated_key) tables_.keys.forget_retired(link, key);
  }
  tables_.events.detach(link);
  tables_.visits.erase(link.id);
  tables_.links.erase(link);
}

void LinkWriter::append_event(const Link& link, Action action, std::string changes,
                              std::vector<std::string> stale_keys) {
  if (actor_id_ == 0) actor_id_ = actor_.user == last_owner_.name ? last_owner_.id : actor_.user_id;
  if (actor_id_ == 0) actor_id_ = tables_.accounts.id_of(actor_.user).value_or(0);
  if (actor_id_ == 0) {
    // Whoever opens the database need not be a user, and changing a link does not make them one.
    tables_.accounts.enrol(actor_.user, false, now_);
    actor_id_ = tables_.accounts.id_of(actor_.user).value_or(0);
  }
  // An import may have millions of them, so a server learns of those from its notices.
  if (action != Action::import) {
    stale_keys_.keys.insert(stale_keys_.keys.end(), stale_keys.begin(), stale_keys.end());
    stale_keys_.last_domain_id = link.domain_id;
  }
  tables_.events.append({.link_id = link.id,
                         .revision = link.revision,
                         .time = now_,
                         .actor_id = actor_id_,
                         .action = action,
                         .changes = std::move(changes),
                         .keys = std::move(stale_keys)});
}

}  // namespace shorty
