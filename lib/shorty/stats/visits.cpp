#include "shorty/stats/visits.h"

#include <algorithm>
#include <map>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxShares = 100;

void store_count(VisitTable& table, const VisitCount& count) {
  if (table.add_to_count(count)) return;
  if (count.referrer.empty() || table.kinds_on_day(count.link_id, count.day) < kMaxKindsPerDay) {
    return table.insert_count(count);
  }
  VisitCount folded = count;
  folded.referrer = kOtherReferrers;
  if (!table.add_to_count(folded)) table.insert_count(folded);
}

std::vector<LinkStats::Share> largest_first(const std::map<std::string, std::int64_t>& visits) {
  std::vector<LinkStats::Share> shares;
  LinkStats::Share other{std::string(kOtherReferrers), 0};
  for (const auto& [name, count] : visits) {
    if (name == other.name) {
      other.visits = count;
    } else {
      shares.push_back({name, count});
    }
  }
  std::sort(shares.begin(), shares.end(), [](const auto& a, const auto& b) {
    return a.visits != b.visits ? a.visits > b.visits : a.name < b.name;
  });
  for (; shares.size() >= kMaxShares; shares.pop_back()) other.visits += shares.back().visits;
  if (other.visits > 0) shares.push_back(other);
  return shares;
}

}  // namespace

void store_visits(VisitTable& table, std::span<const VisitCount> counts) {
  if (table.add_at_once(counts)) return;
  while (!counts.empty()) {
    const std::int64_t link_id = counts.front().link_id;
    VisitTotals more;
    std::size_t size = 0;
    for (; size < counts.size() && counts[size].link_id == link_id; ++size) {
      (counts[size].is_bot() ? more.bots : more.visits) += counts[size].count;
    }
    if (table.add_totals(link_id, more)) {
      for (const VisitCount& count : counts.first(size)) store_count(table, count);
    }
    counts = counts.subspan(size);
  }
}

LinkStats summarize_visits(VisitTable& table, std::int64_t link_id, std::int64_t days, UnixMs now) {
  parse_integer("days", std::to_string(days), 1, kMaxStatsDays);
  const std::int64_t first_day = now / kDayMs - days + 1;
  LinkStats stats;
  stats.totals = table.totals(link_id);
  for (std::int64_t i = 0; i < days; ++i) stats.days.push_back({.start = (first_day + i) * kDayMs});
  std::map<std::string, std::int64_t> referrers;
  std::map<std::string, std::int64_t> browsers;
  std::map<std::string, std::int64_t> systems;
  for (const VisitCount& count : table.counts(link_id, first_day)) {
    if (count.day >= first_day + days) break;
    LinkStats::Day& day = stats.days[static_cast<std::size_t>(count.day - first_day)];
    (count.is_bot() ? day.bots : day.visits) += count.count;
    if (count.is_bot()) continue;
    referrers[count.referrer.empty() ? "(direct)" : count.referrer] += count.count;
    browsers[count.browser] += count.count;
    systems[count.system] += count.count;
  }
  stats.referrers = largest_first(referrers);
  stats.browsers = largest_first(browsers);
  stats.systems = largest_first(systems);
  return stats;
}

}  // namespace shorty
