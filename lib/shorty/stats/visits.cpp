#include "shorty/stats/visits.h"

#include <algorithm>
#include <map>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxShares = 100;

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

std::int64_t day_named(std::string_view field, std::string_view date) {
  const auto start = date.size() == 10 ? parse_date_time(date, Zone::utc) : std::nullopt;
  if (!start || *start < 0) {
    throw Error(ErrorCode::invalid,
                fmt::format("{} must be a date such as 2030-01-31, not {}", field, quote(date)),
                std::string(field));
  }
  return *start / kDayMs;
}

}  // namespace

VisitCursor::VisitCursor(VisitTable& table, std::int64_t first_link_id, std::int64_t first_day,
                         std::int64_t last_link_id)
    : table_(table),
      last_link_id_(last_link_id),
      page_{{.link_id = first_link_id, .day = first_day, .rule = -1}} {}

const VisitCount* VisitCursor::next_of(std::int64_t link_id) {
  constexpr std::int64_t kPageSize = 4000;
  while (true) {
    if (next_ == page_.size()) {
      if (is_last_page_) return nullptr;
      page_ = table_.counts_after(page_.back(), last_link_id_, kPageSize);
      is_last_page_ = std::ssize(page_) < kPageSize;
      next_ = 0;
    } else if (page_[next_].link_id > link_id) {
      return nullptr;
    } else if (const VisitCount& count = page_[next_++]; count.link_id == link_id) {
      return &count;
    }
  }
}

DayRange Period::at(UnixMs now) const {
  if (days && !from.empty() && !to.empty()) {
    throw Error(ErrorCode::invalid, "give only two of from, to and days", "days");
  }
  const std::int64_t size =
      parse_integer("days", std::to_string(days.value_or(kDefaultStatsDays)), 1, kMaxStatsDays);
  DayRange range{.last = to.empty() ? now / kDayMs : day_named("to", to)};
  range.first =
      from.empty() ? std::max<std::int64_t>(range.last - size + 1, 0) : day_named("from", from);
  if (days && !from.empty()) range.last = std::min(range.first + size - 1, kLatestTime / kDayMs);
  if (range.size() < 1) {
    fail(ErrorCode::invalid, "the first day, {}, is after the last, {}",
         format_date(range.first * kDayMs), format_date(range.last * kDayMs));
  }
  if (range.size() > kMaxStatsDays) {
    fail(ErrorCode::invalid, "{} days are over the limit of {}", range.size(), kMaxStatsDays);
  }
  return range;
}

LinkStats summarize_visits(VisitTable& table, const Link& link, DayRange range) {
  const std::int64_t first_day = range.first;
  const std::int64_t days = range.size();
  LinkStats stats;
  stats.key = link.key();
  stats.totals = {link.visits, link.bots};
  for (std::int64_t i = 0; i < days; ++i) stats.days.push_back({.start = (first_day + i) * kDayMs});
  std::map<std::string, std::int64_t> referrers;
  std::map<std::string, std::int64_t> browsers;
  std::map<std::string, std::int64_t> systems;
  std::map<std::string, std::int64_t> countries;
  std::map<std::string, std::int64_t> rules;
  VisitCursor counts(table, link.id, first_day, link.id);
  while (const VisitCount* next = counts.next_of(link.id)) {
    const VisitCount& count = *next;
    if (count.day >= first_day + days) break;
    LinkStats::Day& day = stats.days[static_cast<std::size_t>(count.day - first_day)];
    (count.is_bot() ? day.bots : day.visits) += count.count;
    if (count.is_bot()) continue;
    referrers[count.referrer.empty() ? "(direct)" : count.referrer] += count.count;
    browsers[count.browser] += count.count;
    systems[count.system] += count.count;
    countries[count.country.empty() ? "(unknown)" : count.country] += count.count;
    rules[count.rule == 0 ? "(none)" : std::to_string(count.rule)] += count.count;
  }
  stats.referrers = largest_first(referrers);
  stats.browsers = largest_first(browsers);
  stats.systems = largest_first(systems);
  if (countries.size() > countries.count("(unknown)")) stats.countries = largest_first(countries);
  if (rules.size() > rules.count("(none)")) stats.rules = largest_first(rules);
  return stats;
}

}  // namespace shorty
