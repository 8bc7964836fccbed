#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/service/events/revisions.h"
#include "shorty/service/links/key_policy.h"
#include "shorty/service/links/link_holders.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/links/locate.h"
#include "shorty/service/links/repeated_request.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

Link locate_for(const Undo& request, Tables& tables, const LinkRules& rules, const Caller& caller) {
  using Among = LinkSearch::Among;
  return locate(tables, rules, caller, request.link,
                {Permission::edit, request.deleted ? Among::deleted : Among::live_then_deleted});
}

Link earlier_state(Tables& tables, const Link& link, std::optional<std::int64_t> to, UnixMs now) {
  if (link.deleted_at && *link.deleted_at < now - kUndoWindowMs) {
    fail(ErrorCode::not_found, "there is no link {}; it was deleted over {} days ago",
         quote(link.key()), kUndoWindowMs / kDayMs);
  }
  // The way back from a delete needs no event, so pruning the history does not close it.
  Link earlier = link;
  earlier.deleted_at.reset();
  if (link.deleted_at && to.value_or(link.revision - 1) == link.revision - 1) return earlier;
  if (!to && link.revision == 1) {
    fail(ErrorCode::invalid,
         "the link {} has not changed since it was made; to remove it, delete it",
         quote(link.key()));
  }
  const std::int64_t revision = to.value_or(link.revision - 1);
  if (revision < 1 || revision > link.revision) {
    throw Error(ErrorCode::invalid,
                fmt::format("the link {} has the revisions 1 to {}, not {}", quote(link.key()),
                            link.revision, revision),
                "to");
  }
  const std::optional<Link> found = link_at(tables, link, revision);
  if (!found) {
    fail(ErrorCode::gone,
         "the history of the link {} has been pruned, and no longer has revision {}",
         quote(link.key()), revision);
  }
  earlier = *found;
  if (earlier.deleted_at) earlier.deleted_at = link.deleted_at.value_or(now);
  return earlier;
}

/// What was allowed then may not be now.
void check_return(Tables& tables, const LinkRules& rules, const Caller& caller, const Link& link,
                  const Link& earlier) {
  if (earlier.deleted_at) return;
  if (link.deleted_at || earlier.all_targets() != link.all_targets()) {
    for (const std::string& target : earlier.all_targets()) rules.refuse_short_url(target);
  }
  const std::vector<Event> start = tables.events.of_link(link.id, 1, 1);
  const bool was_created = !start.empty() && start.front().action == Action::create;
  const std::vector<std::string> held = link.keys();
  for (const std::string& key : earlier.keys()) {
    if (!link.deleted_at && std::find(held.begin(), held.end(), key) != held.end()) continue;
    try {
      check_new_key(tables, caller, earlier, key,
                    was_created ? CaseTwins::refused : CaseTwins::allowed);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::conflict) throw;
      fail(ErrorCode::conflict, "the key {} is taken now; rename or delete the link that has it",
           quote(key));
    }
  }
}

}  // namespace

Members members_of(Undo& request) {
  return members_of(request.link) +
         Members{member("to", request.to, "The revision to return to; the one before by default."),
                 member("deleted", request.deleted,
                        "Bring back the newest deleted link of this key, and touch no live one.")
                     .with(Member::omitted),
                 idempotency_member(request.idempotency_key)};
}

Link perform(Session& session, const Undo& request) {
  const Caller& caller = session.caller();
  std::optional<RepeatedRequest> repeat;
  if (!request.idempotency_key.empty()) {
    repeat.emplace(caller, request.idempotency_key, "undo " + to_json(request), session.now());
  }
  // A miss must not create a database.
  session.read([&](Tables& tables, const LinkRules& rules) {
    if (!repeat || !repeat->earlier_link(tables)) locate_for(request, tables, rules, caller);
  });
  Link result;
  session.write_links(WriteScope::links, [&](Tables& tables, LinkWriter& writer) {
    const CurrentRules::Rules rules = session.service().rules().in(tables);
    if (repeat) repeat->hold(tables);
    if (std::optional<Link> undone = repeat ? repeat->earlier_link(tables) : std::nullopt) {
      result = std::move(*undone);
    } else {
      const Link link = locate_for(request, tables, *rules, caller);
      result = earlier_state(tables, link, request.to, session.now());
      restore_holders(tables, caller, link, result);
      check_return(tables, *rules, caller, link, result);
      writer.change(link, result, Action::undo);
      if (repeat) repeat->remember(tables, result);
    }
    rules->domains().name(result);
  });
  return result;
}

}  // namespace shorty
