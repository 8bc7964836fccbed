#include "shorty/service/events/prune.h"

#include "shorty/base/text/escape.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::int64_t kLinksAtOnce = 100;
constexpr std::int64_t kEventsAtOnce = 5000;
constexpr std::int64_t kLongestRunMs = kSecondMs;

class Pruning {
 public:
  Pruning(Session& session, bool dry_run)
      : session_(session),
        dry_run_(dry_run),
        deadline_ms_(session.service().clock().steady_ms() + kLongestRunMs) {}

  void purge_deleted_links() {
    LinkFilter filter{.deleted_before = session_.now() - kUndoWindowMs, .limit = kLinksAtOnce};
    while (has_time()) {
      std::vector<Link> links;
      session_.store().read([&](Tables& tables) { links = tables.links.list(filter); });
      if (links.empty()) return;
      if (!dry_run_) {
        session_.write_links(WriteScope::general, [&](Tables& tables, LinkWriter& writer) {
          links = tables.links.list(filter);
          for (const Link& link : links) writer.purge(link);
        });
      }
      pruned_.deleted_links += std::ssize(links);
      if (!links.empty()) filter.after_id = links.back().id;
    }
  }

  /// The last event stays, since positions go on from it.
  void drop_events_before(UnixMs time) {
    for (std::int64_t position = 0; has_time();) {
      std::int64_t count = 0;
      session_.store().read([&](Tables& tables) {
        const std::int64_t last = tables.events.bounds().last;
        for (const Event& event : tables.events.after(position, kEventsAtOnce)) {
          if (event.time > time || event.position >= last) break;
          position = event.position;
          ++count;
        }
      });
      if (count == 0) return;
      if (!dry_run_) {
        session_.store().write_in(WriteScope::links,
                                  [&](Tables& tables) { tables.events.prune_through(position); });
      }
      pruned_.events += count;
    }
  }

  [[nodiscard]] const Pruned& pruned() const { return pruned_; }

 private:
  /// A dry run changes nothing, so a second one could not go on where it stopped.
  bool has_time() {
    pruned_.has_more = !dry_run_ && session_.service().clock().steady_ms() > deadline_ms_;
    return !pruned_.has_more;
  }

  Session& session_;
  const bool dry_run_;
  const std::int64_t deadline_ms_;
  Pruned pruned_;
};

}  // namespace

Members members_of(Pruned& pruned) {
  return {member("deletedLinks", pruned.deleted_links), member("events", pruned.events),
          member("hasMore", pruned.has_more, "It stopped after a second; send it again.")};
}

Members members_of(Prune& request) {
  return {
      member("history", request.history, "Also drop the events of this age or more, such as 90d.")
          .with(Member::omitted),
      member("dryRun", request.dry_run, "Count, and remove nothing.")};
}

Pruned perform(Session& session, const Prune& request) {
  session.caller().refuse_member("prune");
  const std::optional<std::int64_t> age_ms = parse_duration(request.history);
  if (!age_ms && !request.history.empty()) {
    throw Error(ErrorCode::invalid,
                fmt::format("the history's age must be a duration such as 90d, not {}",
                            quote(request.history)),
                "history");
  }
  Pruning pruning(session, request.dry_run);
  pruning.purge_deleted_links();
  if (age_ms) pruning.drop_events_before(session.now() - *age_ms);
  return pruning.pruned();
}

}  // namespace shorty
