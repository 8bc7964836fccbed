#include <utility>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/events/revisions.h"
#include "shorty/service/links/link_lists.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

/// A member's page ends here even if it is not full, so that no request reads the whole log.
constexpr std::int64_t kMostEventsRead = 5000;

std::int64_t start_of(const std::string& after, EventTable& events) {
  if (after == "now") return events.settled_position();
  const EventTable::Bounds bounds = events.bounds();
  if (after.empty()) return bounds.pruned_through;
  const std::optional<std::uint64_t> position = parse_unsigned(after);
  if (!position || std::cmp_greater(*position, bounds.last)) {
    fail(ErrorCode::invalid, "{} is not the position of an event in this database", quote(after));
  }
  return static_cast<std::int64_t>(*position);
}

/// Empty if the caller may not see it.
std::optional<LinkEvent> describe(Tables& tables, const LinkRules& rules, const Caller& caller,
                                  EventDescriber& describer, const Event& event) {
  std::optional<Link> link =
      event.owner_id
          ? Link{.domain_id = event.domain_id.value_or(kDefaultDomain), .user_id = *event.owner_id}
          : tables.links.by_id(event.link_id);
  if (!link || !may(caller, Permission::edit, *link)) return std::nullopt;
  rules.domains().name(*link);
  const std::optional<Link> first =
      event.revision == 1 && !event.owner_id ? link_at(tables, *link, 1) : std::nullopt;
  return LinkEvent{describer.describe(event, first ? &*first : nullptr),
                   event.keys.empty() ? first.value_or(*link).key() : event.keys.front(),
                   link->domain, std::to_string(event.position)};
}

}  // namespace

Members members_of(LinkEvent& event) {
  return members_of(static_cast<HistoryEntry&>(event)) +
         Members{member("key", event.key, "The link's key after the change."),
                 member("domain", event.domain, "Null for the default one.").with(Member::nullable),
                 member("position", event.position, "To go on from, as after.")};
}

Members members_of(EventPage& page) {
  return {member("events", page.events),
          member("position", page.position, "To go on from, also if there are no events.")
              .with(Member::required),
          member("hasMore", page.has_more, "Whether to ask again at once.")};
}

Members members_of(ListEvents& request) {
  return {member("after", request.after, "A position, or now. Without it, from the oldest event.")
              .with(Member::omitted),
          member("limit", request.limit, "The page's size: 1 to 1000, and 100 by default.")};
}

EventPage perform(Session& session, const ListEvents& request) {
  const std::int64_t limit = parse_integer("limit", std::to_string(request.limit), 1, kMaxPageSize);
  EventPage page;
  session.read([&](Tables& tables, const LinkRules& /*rules*/) {
    const std::int64_t start = start_of(request.after, tables.events);
    const std::int64_t most = visible_owner(session.caller()) ? kMostEventsRead : limit;
    const std::vector<Event> events = tables.events.after(start, most);
    // These come after the events, so that neither a pruning nor a new domain can slip between.
    if (start < tables.events.bounds().pruned_through) {
      fail(ErrorCode::gone,
           "the events after position {} have been pruned; leave it out to get those that are left",
           start);
    }
    const CurrentRules::Rules rules = session.service().rules().in(tables);
    EventDescriber describer(tables);
    page = {.position = std::to_string(start), .has_more = std::ssize(events) == most};
    for (const Event& event : events) {
      if (std::ssize(page.events) == limit) {
        page.has_more = true;
        break;
      }
      auto described = describe(tables, *rules, session.caller(), describer, event);
      if (described) page.events.push_back(std::move(*described));
      page.position = std::to_string(event.position);
    }
  });
  return page;
}

}  // namespace shorty
