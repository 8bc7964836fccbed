#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "shorty/base/json/json.h"
#include "shorty/stats/visits.h"

namespace shorty {

class CurrentRules;
class Store;

enum class ExportFormat { jsonl, csv };

/// Throws Error(invalid).
ExportFormat read_export_format(std::string_view name);

/// Gives `write` every link of one moment, in the order of their IDs and in bounded memory. `write`
/// must not wait for a reader; see Store::read_snapshot. JSON Lines holds all
/// that the store knows of a link; CSV has no password hashes or daily counts. With a `member_id`
/// it is that user's links, without their hashes.
void export_links(Store& store, CurrentRules& rules, ExportFormat format,
                  std::optional<std::int64_t> member_id,
                  const std::function<void(std::string_view)>& write);

/// Far above any real count, and low enough that sums of many fit.
inline constexpr std::int64_t kMaxVisitCount = 1'000'000'000'000;

/// Reads an element of an exported link's `visitCounts`. Throws Error(invalid).
VisitCount read_visit_count(const Json& json);

}  // namespace shorty
