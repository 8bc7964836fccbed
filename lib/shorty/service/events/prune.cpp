#include "shorty/service/events/prune.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::int64_t kLinksAtOnce = 100;
constexpr std::int64_t kEndsAtOnce = 500;
constexpr std::int64_t kEventsAtOnce = 5000;
constexpr std::int64_t kLongestRunMs = kSecondMs;

/// The time that is so long ago, or empty for no age.
std::optional<UnixMs> time_before(UnixMs now, std::string_view field, const std::string& age) {
  if (age.empty()) return std::nullopt;
  if (const std::optional<std::int64_t> age_ms = parse_duration(age)) return now - *age_ms;
  throw Error(
      ErrorCode::invalid,
      fmt::format("the age for {} must be a duration such as 90d, not {}", field, quote(age)),
      std::string(field));
}

/// The work is a row of stages, each of which goes through a table in steps of one transaction.
class Pruning {
 public:
  Pruning(Session& session, const Prune& request)
      : session_(session),
        dry_run_(request.dry_run),
        now_(session.now()),
        ended_by_(time_before(now_, "ended", request.ended)),
        counted_by_(time_before(now_, "stats", request.stats)),
        changed_by_(time_before(now_, "history", request.history)) {}

  Pruned run_from(std::string_view cursor) {
    static constexpr std::array kStages{&Pruning::purge_deleted_links, &Pruning::delete_ended_links,
                                        &Pruning::drop_counts, &Pruning::drop_misses,
                                        &Pruning::drop_events};
    std::int64_t stage = 0;
    if (!cursor.empty()) {
      stage = parse_integer("the cursor", take_until(cursor, '-'), 0, std::ssize(kStages) - 1);
      position_ = parse_integer("the cursor", cursor, 0, INT64_MAX);
    }
    const Clock& clock = session_.service().clock();
    const std::int64_t deadline_ms = clock.steady_ms() + kLongestRunMs;
    while (stage < std::ssize(kStages) && !pruned_.has_more) {
      const std::int64_t removed_before = removed();
      if ((this->*kStages.at(static_cast<std::size_t>(stage)))()) {
        pruned_.has_more = clock.steady_ms() > deadline_ms;
      } else {
        ++stage;
        position_ = 0;
      }
      if (!dry_run_ && removed() > removed_before) session_.give_way();
    }
    if (pruned_.has_more) pruned_.next_cursor = fmt::format("{}-{}", stage, position_);
    return pruned_;
  }

 private:
  [[nodiscard]] std::int64_t removed() const {
    return pruned_.deleted_links + pruned_.ended_links + pruned_.counts + pruned_.events;
  }

  // Each of these takes one step from `position_`, and says whether there may be another.

  bool purge_deleted_links() {
    const LinkFilter filter{.deleted_before = now_ - kUndoWindowMs,
                            .after_id = position_,
                            .oldest_first = true,
                            .limit = kLinksAtOnce};
    std::vector<Link> links;
    session_.store().read([&](Tables& tables) { links = tables.links.list(filter); });
    if (!links.empty() && !dry_run_) {
      session_.write_links(WriteScope::general, [&](Tables& tables, LinkWriter& writer) {
        links = tables.links.list(filter);
        for (const Link& link : links) writer.purge(link);
      });
    }
    if (links.empty()) return false;
    pruned_.deleted_links += std::ssize(links);
    position_ = links.back().id;
    return true;
  }

  bool delete_ended_links() {
    if (!ended_by_) return false;
    const auto has_ended = [by = *ended_by_](const LinkEnd& end) { return end.time <= by; };
    std::vector<LinkEnd> ends;
    session_.store().read(
        [&](Tables& tables) { ends = tables.links.ends_after(position_, kEndsAtOnce, now_); });
    if (!dry_run_ && std::any_of(ends.begin(), ends.end(), has_ended)) {
      session_.write_links(WriteScope::links, [&](Tables& tables, LinkWriter& writer) {
        // Someone may have given a link more time meanwhile.
        ends = tables.links.ends_after(position_, kEndsAtOnce, now_);
        for (const LinkEnd& end : ends) {
          const auto link = has_ended(end) ? tables.links.by_id(end.link_id) : std::nullopt;
          if (!link) continue;
          Link deleted = *link;
          deleted.deleted_at = now_;
          writer.change(*link, deleted, Action::remove);
        }
      });
    }
    if (ends.empty()) return false;
    pruned_.ended_links += std::count_if(ends.begin(), ends.end(), has_ended);
    position_ = ends.back().link_id;
    return true;
  }

  bool drop_counts() {
    if (!counted_by_) return false;
    const std::int64_t day = *counted_by_ / kDayMs;
    VisitTable::OldCounts old;
    session_.store().read([&](Tables& tables) { old = tables.visits.old_counts(day, position_); });
    if (old.rows > 0 && !dry_run_)
      session_.store().write([&](Tables& tables) { tables.visits.drop(old); });
    pruned_.counts += old.rows;
    if (old.last_link_id == INT64_MAX) return false;
    position_ = old.last_link_id + 1;
    return true;
  }

  /// They are few enough for one step.
  bool drop_misses() {
    if (!counted_by_) return false;
    const std::int64_t day = *counted_by_ / kDayMs;
    std::int64_t rows = 0;
    session_.store().read([&](Tables& tables) { rows = tables.misses.rows_before(day); });
    if (rows > 0 && !dry_run_) {
      session_.store().write_in(WriteScope::visits,
                                [&](Tables& tables) { tables.misses.drop_before(day); });
    }
    pruned_.counts += rows;
    return false;
  }

  /// The last event stays, since positions go on from it.
  bool drop_events() {
    if (!changed_by_) return false;
    const UnixMs time = *changed_by_;
    std::int64_t count = 0;
    session_.store().read([&](Tables& tables) {
      const std::int64_t last = tables.events.bounds().last;
      for (const Event& event : tables.events.after(position_, kEventsAtOnce)) {
        if (event.time > time || event.position >= last) break;
        position_ = event.position;
        ++count;
      }
    });
    if (count > 0 && !dry_run_) {
      session_.store().write_in(WriteScope::links,
                                [&](Tables& tables) { tables.events.prune_through(position_); });
    }
    pruned_.events += count;
    return count > 0;
  }

  Session& session_;
  const bool dry_run_;
  const UnixMs now_;
  const std::optional<UnixMs> ended_by_;
  const std::optional<UnixMs> counted_by_;
  const std::optional<UnixMs> changed_by_;
  std::int64_t position_ = 0;
  Pruned pruned_;
};

}  // namespace

Members members_of(Pruned& pruned) {
  return {member("deletedLinks", pruned.deleted_links),
          member("endedLinks", pruned.ended_links),
          member("counts", pruned.counts, "Rows of visit counts and of misses."),
          member("events", pruned.events),
          member("hasMore", pruned.has_more,
                 "It stopped after a second; send it again with the cursor."),
          member("nextCursor", pruned.next_cursor).with(Member::omitted)};
}

Members members_of(Prune& request) {
  constexpr unsigned kOmitted = Member::omitted;
  return {
      member("ended", request.ended,
             "Also delete the links that expired or were used up this long ago, such as 90d.")
          .with(kOmitted),
      member("stats", request.stats, "Also drop the daily counts of this age or more. Totals stay.")
          .with(kOmitted),
      member("history", request.history, "Also drop the events of this age or more.")
          .with(kOmitted),
      member("dryRun", request.dry_run, "Count, and remove nothing."),
      member("cursor", request.cursor, "The previous reply's nextCursor.").with(kOmitted)};
}

Pruned perform(Session& session, const Prune& request) {
  session.caller().refuse_member("prune");
  return Pruning(session, request).run_from(request.cursor);
}

}  // namespace shorty
