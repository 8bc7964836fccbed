#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/links/link.h"

namespace shorty {

enum class Action { create, import, edit, remove, undo };

/// The keys for which a write may have made a cache wrong.
struct StaleKeys {
  std::vector<std::string> keys;
  /// Of the last link that it changed.
  std::int64_t last_domain_id = 0;
};

/// One change of one link.
struct Event {
  /// Its place among the events of all links.
  std::int64_t position = 0;
  std::int64_t link_id = 0;
  /// The link's, after the change.
  std::int64_t revision = 1;
  UnixMs time = 0;
  std::int64_t actor_id = 0;
  Action action = Action::create;
  /// As encode_changes gives them. A new link's event has none, which keeps it small.
  std::string changes;
  /// The keys for which a cache may now have a wrong answer, the link's own first. An event that
  /// has some is a *notice*.
  std::vector<std::string> keys;
  /// These two are kept only once the link itself is erased.
  std::optional<std::int64_t> domain_id;
  std::optional<std::int64_t> owner_id;
};

/// Notices have numbers of their own, without gaps and in the order of their commits.
struct Notices {
  /// The keys of each.
  std::vector<std::vector<std::string>> keys;
  /// The number to ask from next time.
  std::int64_t last = 0;
  /// Some are missing, or there are too many, so any link may have changed.
  bool incomplete = false;
};

inline constexpr std::int64_t kMaxNotices = 10'000;

/// The log of changes, inside one transaction. Only LinkWriter adds to it.
class EventTable {
 public:
  virtual ~EventTable() = default;

  /// Gives the event its position. A notice needs WriteScope::links.
  virtual void append(const Event& event) = 0;

  /// Those of a link from one revision to another, newest first.
  virtual std::vector<Event> of_link(std::int64_t link_id, std::int64_t first_revision,
                                     std::int64_t last_revision) = 0;

  /// Oldest first. It stops at the settled position.
  virtual std::vector<Event> after(std::int64_t position, std::int64_t limit) = 0;

  /// No event can appear at or before this position any more.
  virtual std::int64_t settled_position() = 0;

  struct Bounds {
    /// The events up to here are gone.
    std::int64_t pruned_through = 0;
    std::int64_t last = 0;
  };
  virtual Bounds bounds() = 0;

  /// With no number, gives only the last one.
  virtual Notices notices_after(std::optional<std::int64_t> number) = 0;

  virtual void erase_before(std::int64_t link_id, std::int64_t revision) = 0;
  /// For a link that is being erased: drops the changes, and keeps who did what to which key.
  virtual void detach(const Link& link) = 0;
  /// `position` must be before the last.
  virtual void prune_through(std::int64_t position) = 0;
};

}  // namespace shorty
