#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/event.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

/// One change of a link, as users see it.
struct HistoryEntry {
  std::int64_t revision = 1;
  UnixMs time = 0;
  /// Empty if it is not on record.
  std::string actor;
  Action action = Action::create;
  /// For each field that changed, an object with `from` and `to`.
  Json changes;
};
Members members_of(HistoryEntry& entry);

/// In the order of Action.
inline constexpr std::array<std::string_view, 5> kActionNames{"create", "import", "edit", "delete",
                                                              "undo"};

struct History {
  /// Newest first.
  std::vector<HistoryEntry> entries;
  std::string next_cursor;
};
Members members_of(History& history);

/// Of the link with that key or, if there is none, of the one that was deleted last.
struct ShowHistory {
  using Reply = History;
  LinkRef link;
  std::string cursor;
};
Members members_of(ShowHistory& request);
History perform(Session& session, const ShowHistory& request);

/// Takes a link back to an earlier revision, as a new one.
struct Undo {
  using Reply = Link;
  LinkRef link;
  std::optional<std::int64_t> to;
  bool deleted = false;
  std::string idempotency_key;
};
Members members_of(Undo& request);
Link perform(Session& session, const Undo& request);

struct LinkEvent : HistoryEntry {
  std::string key;
  std::string domain;
  std::string position;
};
Members members_of(LinkEvent& event);

struct EventPage {
  /// Oldest first.
  std::vector<LinkEvent> events;
  /// Where to go on from. It is past the events that the caller may not see.
  std::string position;
  bool has_more = false;
};
Members members_of(EventPage& page);

struct ListEvents {
  using Reply = EventPage;
  /// A position, `now`, or empty for the oldest that is kept.
  std::string after;
  std::int64_t limit = 100;
};
Members members_of(ListEvents& request);
EventPage perform(Session& session, const ListEvents& request);

}  // namespace shorty
