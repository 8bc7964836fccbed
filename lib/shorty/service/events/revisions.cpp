#include "shorty/service/events/revisions.h"

#include <algorithm>

#include "shorty/links/fields/link_changes.h"

namespace shorty {
namespace {

using Kind = Json::Kind;

Json text_or_null(std::string text) {
  return text.empty() ? Json() : Json{Kind::string, std::move(text)};
}

void add_change(Json& changes, std::string_view name, Json from, Json to) {
  from.name = "from";
  to.name = "to";
  changes.children.push_back(
      {Kind::object, "", std::string(name), {std::move(from), std::move(to)}});
}

}  // namespace

std::optional<Link> link_at(Tables& tables, Link link, std::int64_t revision) {
  constexpr std::int64_t kRevisionsAtOnce = 1000;
  while (link.revision > revision) {
    const std::int64_t first = std::max(revision + 1, link.revision - kRevisionsAtOnce);
    const std::vector<Event> events = tables.events.of_link(link.id, first, link.revision);
    if (std::ssize(events) != link.revision - first + 1) return std::nullopt;
    for (const Event& event : events) apply_changes(event.changes, ChangeSide::before, link);
    link.revision = first - 1;
  }
  return link;
}

const std::string& EventDescriber::user_name(std::int64_t id) {
  const auto [entry, is_new] = user_names_.try_emplace(id);
  if (is_new && id != 0) entry->second = tables_.accounts.name_of(id);
  return entry->second;
}

Json EventDescriber::differences(const Link* before, const Link& after) {
  static const Link blank;
  const Link& old = before != nullptr ? *before : blank;
  Json changes{.kind = Kind::object};
  for (const LinkField& field : link_fields()) {
    if (!field.is(LinkField::tracked) || !field.is(LinkField::in_json)) continue;
    const FieldValue from = field.access.get(old);
    const FieldValue to = field.access.get(after);
    if (from == to) continue;
    add_change(changes, field.name, before != nullptr ? field_json(field, from) : Json(),
               field_json(field, to));
  }
  if (old.user_id != after.user_id) {
    add_change(changes, "userId", text_or_null(user_name(old.user_id)),
               text_or_null(user_name(after.user_id)));
  }
  if (old.group_id != after.group_id) {
    add_change(changes, "group", text_or_null(tables_.groups.name_of(old.group_id)),
               text_or_null(tables_.groups.name_of(after.group_id)));
  }
  if (old.alias == after.alias && old.other_aliases != after.other_aliases) {
    const LinkField& field = link_field("otherKeys");
    add_change(changes, field.name, field_json(field, old.other_aliases),
               field_json(field, after.other_aliases));
  }
  if (old.password_hash != after.password_hash) {
    add_change(changes, "password", text_or_null(old.has_password ? "set" : ""),
               text_or_null(!old.has_password    ? "set"
                            : after.has_password ? "changed"
                                                 : "removed"));
  }
  return changes;
}

HistoryEntry EventDescriber::describe(const Event& event, const Link* first) {
  HistoryEntry entry{event.revision, event.time, user_name(event.actor_id), event.action};
  if (first != nullptr) {
    entry.changes = differences(nullptr, *first);
    return entry;
  }
  Link before;
  Link after;
  apply_changes(event.changes, ChangeSide::before, before);
  apply_changes(event.changes, ChangeSide::after, after);
  entry.changes = differences(&before, after);
  return entry;
}

}  // namespace shorty
