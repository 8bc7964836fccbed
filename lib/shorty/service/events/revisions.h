#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "shorty/service/events/history.h"
#include "shorty/service/store.h"

namespace shorty {

/// The link as it was at an earlier revision. Empty if the history no longer reaches that far.
std::optional<Link> link_at(Tables& tables, Link link, std::int64_t revision);

/// Turns events into what users see, inside one transaction.
class EventDescriber {
 public:
  explicit EventDescriber(Tables& tables) : tables_(tables) {}

  /// `first` is the link at revision 1, if this is that revision's event and it is still known.
  HistoryEntry describe(const Event& event, const Link* first);

  /// As a HistoryEntry has them. Without a link before, all comes from null.
  Json differences(const Link* before, const Link& after);

 private:
  const std::string& user_name(std::int64_t id);

  Tables& tables_;
  std::map<std::int64_t, std::string> user_names_;
};

}  // namespace shorty
