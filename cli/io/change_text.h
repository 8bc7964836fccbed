#pragma once

#include <string>
#include <vector>

#include "shorty/service/events/history.h"

namespace shorty::cli {

/// What an entry changed, on one line for people: `title: Draft -> Final; disabled: true`.
std::string change_text(const HistoryEntry& entry);

/// The time, the actor and the action, as cells of a table.
std::vector<std::string> entry_cells(const HistoryEntry& entry);

}  // namespace shorty::cli
