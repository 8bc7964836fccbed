#include "shorty/service/links/link_operations.h"

#include <utility>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/links/keys/lookup.h"
#include "shorty/links/link_errors.h"
#include "shorty/links/urls/forwarding.h"
#include "shorty/links/urls/paste_mistakes.h"
#include "shorty/service/events/revisions.h"
#include "shorty/service/links/key_policy.h"
#include "shorty/service/links/link_holders.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/links/locate.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

Member reuse_member(bool& reuse) {
  return member("reuse", reuse,
                "For a new link only: return the owner's live link with the same target and "
                "options, if there is one.")
      .with(Member::omitted);
}

Link find_link(const Session& session, const LinkRef& ref, LinkSearch search) {
  Link link;
  session.read([&](Tables& tables, const LinkRules& rules) {
    link = locate(tables, rules, session.caller(), ref, search);
  });
  return link;
}

/// Thrown to take back a transaction that has shown what it would do.
struct DryRunDone : std::exception {};

struct Reached {
  Link link;
  /// What came with its key.
  std::string rest;
  std::string query;
};

std::optional<Reached> follow(Tables& tables, const Domains& domains, const LinkRef& ref) {
  const Domains::Pasted pasted = domains.read(ref);
  const KeyScope scope{pasted.domain.id, pasted.domain.fallback};
  // An imported key may hold a `?` or a `%`, so the text is first taken as it stands.
  if (pasted.path.key != ref.key && (!pasted.has_host || scope.id == kDefaultDomain)) {
    const auto id = find_exactly(tables.keys, scope.id, ref.key);
    if (auto link = id ? tables.links.by_id(*id) : std::nullopt) return Reached{std::move(*link)};
  }
  const auto match = find_path(tables.keys, scope, pasted.path);
  auto link = match ? tables.links.by_id(match->row.link.link_id) : std::nullopt;
  if (!link) return std::nullopt;
  return Reached{std::move(*link), std::string(rest_of(pasted.path, match->rest_size)),
                 std::string(pasted.path.query)};
}

}  // namespace

Members members_of(SavedLink& link) {
  return members_of(static_cast<Link&>(link)) +
         Members{member("warnings", link.warnings, "What looks like a mistake, if anything does.")
                     .with(Member::omitted),
                 member("userAdded", link.has_new_owner,
                        "There was no user of the owner's name until now.")
                     .with(Member::omitted),
                 member("changes", link.changes, R"({"type":"object"})",
                        "After a dry run: what would change, as in the history.")
                     .with(Member::omitted)};
}

std::string to_json(const SavedLink& link) {
  JsonWriter json;
  write_link(json, link);
  if (!link.warnings.empty()) json.strings("warnings", link.warnings);
  if (link.has_new_owner) json.boolean("userAdded", true);
  if (link.changes.kind == Json::Kind::object) {
    std::string changes;
    append_json(changes, link.changes);
    json.raw("changes", changes);
  }
  return json.finish();
}

void add_warnings(SavedLink& link, const LinkInput& input) {
  const auto check = [&](const std::string& target) {
    if (auto mistake = paste_mistake(target)) link.warnings.push_back(std::move(*mistake));
  };
  if (input.find("longURL") != nullptr) check(link.target);
  if (!link.rules.empty() && input.find("rules") != nullptr) {
    for (const Rule& rule : link.rules.rules()) check(rule.target);
  }
  if (link.replace_query && !link.forward_query && input.find("replaceQuery") != nullptr) {
    link.warnings.emplace_back("the link does not forward queries, so it replaces no parameter");
  }
}

Members members_of(LinkRef& link) {
  return {member("key", link.key, "A link's key, or its whole short URL."),
          member("domain", link.domain, "The host of its domain, unless that is the default.")
              .with(Member::omitted)};
}

Member idempotency_member(std::string& key) {
  return member(kIdempotencyKey, key,
                "Up to 255 bytes. For a day, a repeat of the request with this key does nothing "
                "more, and gives the same link.")
      .with(Member::omitted);
}

Members members_of(CreateLink& request) {
  Members members = members_of(request.input);
  members.front().traits |= Member::required;
  members.push_back(reuse_member(request.reuse));
  members.push_back(idempotency_member(request.idempotency_key));
  return members;
}

SavedLink perform(Session& session, const CreateLink& request) {
  Created result = std::move(session.create_links({&request, 1}).front());
  if (const Error* error = std::get_if<Error>(&result)) throw Error(*error);
  return std::get<SavedLink>(std::move(result));
}

Members members_of(ShowLink& request) { return members_of(request.link); }

Link perform(Session& session, const ShowLink& request) {
  return find_link(session, request.link, {.any_host = true});
}

Members members_of(EditLink& request) {
  Members changes = members_of(request.input);
  std::erase_if(changes, [](const Member& change) { return change.name == "domain"; });
  return members_of(request.link) + std::move(changes) +
         Members{
             reuse_member(request.reuse),
             member("addTags", request.partial.added_tags).with(Member::omitted),
             member("removeTags", request.partial.removed_tags).with(Member::omitted),
             member("replaceURL", request.partial.url_replacement,
                    "Two texts. The second takes the place of the first, in all of the link's "
                    "targets.")
                 .with(Member::omitted),
             member("dryRun", request.dry_run, "Give the link as it would be, and change nothing.")
                 .with(Member::omitted)};
}

SavedLink perform(Session& session, const EditLink& request) {
  const Caller& caller = session.caller();
  LinkInput input = request.input;
  const LinkSearch search{.permission = Permission::edit};
  // A miss must neither create a database nor cost a password hash.
  find_link(session, request.link, search);
  if (request.reuse) fail(ErrorCode::invalid, "reuse applies only to a new link");
  request.partial.check();
  const std::optional<std::string> user = input.text("userId");
  const std::optional<std::string> password = input.text("password");
  const std::optional<std::string> group = input.text("group");
  const std::string password_hash = accept_password(password.value_or(""));
  SavedLink link;
  const auto edit = [&](Tables& tables, LinkWriter& writer) {
    const CurrentRules::Rules rules = session.service().rules().in(tables);
    const Link before = locate(tables, *rules, caller, request.link, search);
    link = {before, {}};
    input = request.partial.added_to(request.input, before);
    rules->apply(input, link, session.now());
    if (password) link_field("passwordHash").access.set(link, password_hash);
    if (group) set_group(tables, link, *group);
    if (user) link.has_new_owner = hand_over(tables, writer, caller, link, *user);
    if (!link.alias.empty() && link.alias != before.alias) {
      check_new_key(tables, caller, link, link.alias);
    }
    writer.change(before, link, Action::edit);
    rules->domains().name(link);
    if (!request.dry_run) return;
    link.changes = EventDescriber(tables).differences(&before, link);
    throw DryRunDone();
  };
  try {
    session.write_links(WriteScope::links, edit);
  } catch (const DryRunDone&) {
    link.has_new_owner = false;
  }
  add_warnings(link, input);
  return link;
}

Members members_of(DeleteLink& request) {
  return members_of(request.link) +
         Members{
             member("forever", request.forever,
                    "Erase it with its history and statistics, even if it is deleted already.")
                 .with(Member::omitted),
             member(
                 "deleted", request.deleted,
                 "With forever: erase the newest deleted link of this key, and touch no live one.")
                 .with(Member::omitted)};
}

Done perform(Session& session, const DeleteLink& request) {
  using Among = LinkSearch::Among;
  if (request.deleted && !request.forever) {
    throw Error(ErrorCode::invalid, "a deleted link can only be erased forever", "deleted");
  }
  LinkSearch search{Permission::edit};
  if (request.forever) search.among = request.deleted ? Among::deleted : Among::live_then_deleted;
  find_link(session, request.link, search);  // A miss must not create a database.
  const WriteScope scope = request.forever ? WriteScope::general : WriteScope::links;
  session.write_links(scope, [&](Tables& tables, LinkWriter& writer) {
    const Link link = locate(tables, *session.service().rules().in(tables), session.caller(),
                             request.link, search);
    if (request.forever) return writer.erase(link);
    Link deleted = link;
    deleted.deleted_at = session.now();
    writer.change(link, deleted, Action::remove);
  });
  return {};
}

Members members_of(Resolution& resolution) {
  return {
      member("key", resolution.key).with(Member::required),
      member("shortURL", resolution.short_url),
      member("longURL", resolution.target).with(Member::required),
      member("rule", resolution.rule, "The number of the rule that decided, from 1, if one did.")
          .with(Member::omitted),
      member("conditions", resolution.conditions, "That rule's conditions.").with(Member::omitted)};
}

Members members_of(Resolve& request) {
  return members_of(request.link) +
         Members{member("as", request.visitor,
                        "The visitor for whom to follow its rules, such as device=ios language=de.")
                     .with(Member::omitted)};
}

Resolution perform(Session& session, const Resolve& request) {
  const LinkRef ref{std::string(trim_unicode(request.link.key)), request.link.domain};
  if (ref.key.empty()) fail(ErrorCode::invalid, "the key is empty");
  const ImaginedVisitor visitor =
      for_field("as", [&] { return ImaginedVisitor(request.visitor, Zone::utc); });
  std::optional<Reached> found;
  session.read([&](Tables& tables, const LinkRules& rules) {
    found = follow(tables, rules.domains(), ref);
    if (found) rules.domains().name(found->link);
  });
  if (!found) throw no_such_link(ref.key);
  const Link& link = found->link;
  const std::string query = visitor.query_with(found->query);
  const bool is_editor = may(session.caller(), Permission::edit, link);
  const VisitFacts facts = visitor.facts(query, session.now());
  const LinkState state = state_of(link, is_editor ? facts.time : session.now());
  if (state != LinkState::live) throw link_not_live(link, state);
  authorize(session.caller(), Permission::resolve, link);
  std::optional<Heading> heading = heading_of(
      link, found->rest, facts, is_editor ? SecretRules::obeyed : SecretRules::passed_over);
  if (!heading) throw no_such_link(ref.key);
  return {link.key(), link.short_url, std::move(heading->target),
          static_cast<std::int64_t>(heading->rule),
          heading->rule == 0 ? "" : conditions_text(link.rules.rules()[heading->rule - 1])};
}

Members members_of(LinkStats::Day& day) {
  return {date_member("date", day.start), member("visits", day.visits), member("bots", day.bots)};
}

Members members_of(LinkStats::Share& share) {
  return {member("name", share.name), member("visits", share.visits)};
}

Members members_of(LinkStats& stats) {
  return {member("key", stats.key),
          member("visits", stats.totals.visits,
                 "For all time, as is bots. The arrays cover the chosen days."),
          member("bots", stats.totals.bots),
          member("days", stats.days),
          member("referrers", stats.referrers),
          member("browsers", stats.browsers),
          member("systems", stats.systems),
          member("countries", stats.countries, "Empty unless some visitor's country is known."),
          member("rules", stats.rules,
                 "By the number of the rule that decided. Empty unless one did.")};
}

Members members_of(Period& period) {
  return {
      member("from", period.from, "The first UTC day, such as 2030-01-31.").with(Member::omitted),
      member("to", period.to, "The last UTC day; today by default.").with(Member::omitted),
      member("days", period.days, "How many days: 1 to 3660, and 30 by default.")};
}

Members members_of(ShowStats& request) {
  return members_of(request.link) + members_of(request.period);
}

LinkStats perform(Session& session, const ShowStats& request) {
  LinkStats stats;
  session.read([&](Tables& tables, const LinkRules& rules) {
    const Link link = locate(tables, rules, session.caller(), request.link, {.any_host = true});
    stats = summarize_visits(tables.visits, link, request.period.at(session.now()));
  });
  return stats;
}

}  // namespace shorty
