#include "shorty/service/reports/visit_pages.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/service/links/locate.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr DayRange kAllDays{0, kLatestTime / kDayMs};

/// Where a page lies among the days' visits.
struct PagePlace {
  std::int64_t total = 0;
  /// The days that it touches, if any, and how many of the latest one's visits come before it.
  std::optional<DayRange> days;
  std::int64_t skipped = 0;
};

PagePlace place_page(std::vector<VisitSum> days, Bots bots, PageSpan span) {
  std::sort(days.begin(), days.end(),
            [](const VisitSum& a, const VisitSum& b) { return a.number > b.number; });
  PagePlace place;
  for (const VisitSum& day : days) {
    const std::int64_t before = place.total;
    place.total += day.totals.visits + (bots == Bots::included ? day.totals.bots : 0);
    if (place.total <= span.skipped || before >= span.skipped + span.limit) continue;
    if (!place.days) place = {place.total, DayRange{0, day.number}, span.skipped - before};
    place.days->first = day.number;
  }
  return place;
}

std::vector<LikeVisits> cut_counts(std::vector<KeyedCount> counts, PageSpan span,
                                   const Domains& domains) {
  std::vector<LikeVisits> visits;
  for (KeyedCount& count : counts) {
    const std::int64_t passed = std::min(count.count, span.skipped);
    span.skipped -= passed;
    count.count = std::min(count.count - passed, span.limit);
    span.limit -= count.count;
    if (count.count == 0) continue;
    const Domains::Entry* domain = domains.with_id(count.domain_id);
    std::string url = domain != nullptr ? domain->base_url.short_url(count.key) : "";
    visits.push_back({std::move(count), std::move(url)});
  }
  return visits;
}

LinkChoice links_for_page(Tables& tables, const LinkRules& rules, const Caller& caller,
                          const PageOfVisits& request) {
  if (!request.link.key.empty()) return {locate(tables, rules, caller, request.link, {}).id};
  LinkChoice links{.user_id = visible_owner(caller)};
  if (!request.link.domain.empty()) links.domain_id = rules.domains().named(request.link.domain).id;
  if (request.tag.empty()) return links;
  links.tags = for_field("tag", [&] { return accept_tags({request.tag}); });
  if (tables.links.list({.tag = links.tags.front(), .user_id = links.user_id, .limit = 1}).empty())
    throw Error(ErrorCode::not_found, "no link has the tag " + quote(request.tag), "tag");
  return links;
}

}  // namespace

NumberedPage<LikeVisits> perform(Session& session, const PageOfVisits& request) {
  NumberedPage<LikeVisits> page;
  if (request.misses && visible_owner(session.caller())) return page;
  session.store().read_snapshot([&](Tables& tables) {
    const CurrentRules::Rules rules = session.service().rules().in(tables);
    const LinkChoice links = links_for_page(tables, *rules, session.caller(), request);
    const PagePlace place =
        place_page(request.misses ? tables.pages.days_of_misses(links.domain_id, request.days)
                                  : tables.reports.days(links, request.days),
                   request.bots, request.span);
    page = {{}, place.total};
    if (!place.days) return;
    // Each count stands for a visit or more.
    const std::int64_t most = place.skipped + request.span.limit;
    page.items = cut_counts(
        request.misses ? tables.pages.misses(links.domain_id, *place.days, request.bots, most)
                       : tables.pages.visits(links, *place.days, request.bots, most),
        {place.skipped, request.span.limit}, rules->domains());
  });
  return page;
}

VisitOverview perform(Session& session, const SumAllVisits& /*request*/) {
  const std::optional<std::int64_t> owner = visible_owner(session.caller());
  VisitOverview overview;
  session.store().read_snapshot([&](Tables& tables) {
    overview.visits = tables.pages.totals(owner);
    if (!owner) overview.misses = tables.misses.totals(std::nullopt, kAllDays);
  });
  return overview;
}

std::int64_t perform(Session& session, const EraseVisits& request) {
  std::int64_t erased = 0;
  session.store().write([&](Tables& tables) {
    const Link link = locate(tables, *session.service().rules().in(tables), session.caller(),
                             request.link, {Permission::edit});
    if (link.max_visits) {
      fail(ErrorCode::denied, "the link {} has a visit limit, which erasing its visits would reset",
           quote(link.key()));
    }
    tables.visits.erase(link.id);
    erased = link.visits + link.bots;
  });
  return erased;
}

std::int64_t perform(Session& session, const EraseMisses& /*request*/) {
  if (visible_owner(session.caller())) return 0;
  VisitTotals erased;
  session.store().write_in(WriteScope::visits, [&](Tables& tables) {
    erased = tables.misses.totals(std::nullopt, kAllDays);
    tables.misses.drop_before(kAllDays.last);
  });
  return erased.visits + erased.bots;
}

}  // namespace shorty
