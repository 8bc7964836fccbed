#include "shorty/service/reports/visit_report.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/service/links/locate.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::int64_t kTopLinks = 10;

Grouping grouping_named(std::string_view name) {
  const auto* found = std::find(kGroupingNames.begin(), kGroupingNames.end(), name);
  if (found != kGroupingNames.end()) return static_cast<Grouping>(found - kGroupingNames.begin());
  throw Error(ErrorCode::invalid,
              fmt::format("visits can be grouped by {}, not {}",
                          join({kGroupingNames.begin(), kGroupingNames.end()}, ", "), quote(name)),
              "by");
}

LinkChoice chosen_links(Tables& tables, const LinkRules& rules, const Caller& caller,
                        const ReportVisits& request) {
  LinkChoice choice{.tags = for_field("tag", [&] { return accept_tags(request.tags); })};
  if (!request.link.key.empty()) {
    choice.link_id = locate(tables, rules, caller, request.link, {.any_host = true}).id;
  } else if (!request.link.domain.empty()) {
    choice.domain_id = rules.domains().named(request.link.domain).id;
  }
  if (!request.user.empty()) {
    choice.user_id = tables.accounts.id_of(accept_user_name(request.user)).value_or(-1);
  }
  if (visible_owner(caller)) choice.reader = {caller.user_id, caller.group_ids};
  return choice;
}

std::string row_name(const VisitSum& sum, Grouping grouping, const Domains& domains) {
  const auto text_or = [&](std::string_view otherwise) {
    return sum.text.empty() ? std::string(otherwise) : sum.text;
  };
  // As other commands take it. A bare key would be the default domain's.
  const auto on_domain = [&](const std::string& key) {
    const Domains::Entry* domain = domains.with_id(sum.number);
    if (domain == nullptr) return "(removed)/" + key;
    if (domain->id == kDefaultDomain) return key;
    return domain->host + domain->base_url.path() + '/' + key;
  };
  switch (grouping) {
    case Grouping::link:
    case Grouping::miss: return on_domain(text_or(kOtherReferrers));
    case Grouping::domain: {
      const Domains::Entry* domain = domains.with_id(sum.number);
      return domain == nullptr || domain->host.empty() ? "default" : domain->host;
    }
    case Grouping::country: return text_or("(unknown)");
    case Grouping::referrer: return text_or("(direct)");
    case Grouping::rule: return sum.number == 0 ? "(none)" : std::to_string(sum.number);
    default: return text_or("(bots)");
  }
}

void add_days(VisitReport& report, const std::vector<VisitSum>& sums, DayRange range) {
  for (std::int64_t day = range.first; day <= range.last; ++day)
    report.days.push_back({day * kDayMs});
  for (const VisitSum& sum : sums) {
    report.days.at(static_cast<std::size_t>(sum.number - range.first)) = {
        sum.number * kDayMs, sum.totals.visits, sum.totals.bots};
    report.totals.add(sum.totals);
  }
}

/// A limit keeps the latest.
void make_rows_of_days(VisitReport& report, std::int64_t limit) {
  report.has_more = std::ssize(report.days) > limit;
  for (auto day = report.has_more ? report.days.end() - limit : report.days.begin();
       day != report.days.end(); ++day) {
    report.rows.push_back({format_date(day->start), {day->visits, day->bots}});
  }
}

}  // namespace

Members members_of(ReportRow& row) {
  return {member("name", row.name), member("visits", row.totals.visits),
          member("bots", row.totals.bots)};
}

Members members_of(VisitReport& report) {
  return {date_member("from", report.from),
          date_member("to", report.to),
          member("visits", report.totals.visits, "Of these days, as is bots."),
          member("bots", report.totals.bots),
          member("days", report.days, "Oldest first. Empty in a report of misses."),
          member("by", report.by),
          member("rows", report.rows, "Most visited first, or days in order."),
          member("hasMore", report.has_more, "The limit left some rows out.")};
}

Members members_of(ReportVisits& request) {
  constexpr unsigned kOmitted = Member::omitted;
  return Members{
             member("key", request.link.key, "Only the link with this key or short URL.")
                 .with(kOmitted),
             member("domain", request.link.domain, "A domain's host, or default.").with(kOmitted),
             member("tag", request.tags, "An exact tag. All must be there."),
             member("userId", request.user, "The owner.").with(kOmitted),
             member(
                 "by", request.by,
                 "link, tag, domain, day, country, referrer, browser, system, rule, or miss (not "
                 "for members). Without it, the rows are the top ten links.")
                 .with(kOmitted),
             member("limit", request.limit, "The most rows to give: 1 to 40000.")} +
         members_of(request.period);
}

VisitReport perform(Session& session, const ReportVisits& request) {
  VisitReport report{.by = request.by.empty() ? "link" : request.by};
  const Grouping grouping = grouping_named(report.by);
  if (grouping == Grouping::miss) {
    session.caller().refuse_member("see the keys that were not found");
    if (!request.link.key.empty() || !request.tags.empty() || !request.user.empty()) {
      throw Error(ErrorCode::invalid, "a miss has no link, tag or user to choose it by", "by");
    }
  }
  const std::int64_t limit = parse_integer(
      "limit",
      std::to_string(request.limit.value_or(request.by.empty() ? kTopLinks : kMaxReportRows)), 1,
      kMaxReportRows);
  const DayRange range = request.period.at(session.now());
  report.from = range.first * kDayMs;
  report.to = range.last * kDayMs;
  session.store().read_snapshot([&](Tables& tables) {
    const CurrentRules::Rules rules = session.service().rules().in(tables);
    const LinkChoice links = chosen_links(tables, *rules, session.caller(), request);
    std::vector<VisitSum> sums;
    if (grouping == Grouping::miss) {
      report.totals = tables.misses.totals(links.domain_id, range);
      sums = tables.misses.most_wanted(links.domain_id, range, limit + 1);
    } else {
      add_days(report, tables.reports.days(links, range), range);
      if (grouping == Grouping::day) return make_rows_of_days(report, limit);
      sums = tables.reports.most_visited(links, range, grouping, limit + 1);
    }
    report.has_more = std::ssize(sums) > limit;
    if (report.has_more) sums.pop_back();
    for (const VisitSum& sum : sums) {
      report.rows.push_back({row_name(sum, grouping, rules->domains()), sum.totals});
    }
  });
  return report;
}

}  // namespace shorty
