#include "shorty/service/events/history.h"

#include "shorty/base/text/text.h"
#include "shorty/service/events/revisions.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/links/locate.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::string_view kChangesSchema =
    R"({"type":"object","additionalProperties":{"type":"object",)"
    R"("properties":{"from":{},"to":{}},"required":["from","to"]}})";

}  // namespace

Members members_of(HistoryEntry& entry) {
  return {member("revision", entry.revision, "From 1."), time_member("time", entry.time),
          member("actor", entry.actor, "Who made the change; null if that is not on record.")
              .with(Member::nullable),
          member("action", entry.action, kActionNames),
          member("changes", entry.changes, kChangesSchema,
                 "By field. A password shows only as set, changed or removed.")};
}

Members members_of(History& history) {
  return {
      member("history", history.entries),
      member("nextCursor", history.next_cursor, "Null on the last page.").with(Member::nullable)};
}

Members members_of(ShowHistory& request) {
  return members_of(request.link) +
         Members{member("cursor", request.cursor, "The previous page's nextCursor.")
                     .with(Member::omitted)};
}

History perform(Session& session, const ShowHistory& request) {
  History history;
  session.read([&](Tables& tables, const LinkRules& rules) {
    const Link link = locate(tables, rules, session.caller(), request.link,
                             {Permission::edit, LinkSearch::Among::live_then_deleted, true});
    const std::int64_t newest = request.cursor.empty()
                                    ? link.revision
                                    : parse_integer("the cursor", request.cursor, 1, link.revision);
    const std::int64_t oldest = std::max<std::int64_t>(newest - kMaxPageSize + 1, 1);
    std::vector<Event> events = tables.events.of_link(link.id, oldest, newest);
    const std::optional<Link> first = oldest == 1 ? link_at(tables, link, 1) : std::nullopt;
    // A link that is older than the log has no event for its start, but still tells of it.
    if (first && (events.empty() || events.back().revision > 1)) {
      events.push_back({.time = link.created_at});
    }
    EventDescriber describer(tables);
    for (const Event& event : events) {
      history.entries.push_back(
          describer.describe(event, event.revision == 1 && first ? &*first : nullptr));
    }
    if (oldest > 1 && std::ssize(events) == kMaxPageSize) {
      history.next_cursor = std::to_string(oldest - 1);
    }
  });
  return history;
}

}  // namespace shorty
