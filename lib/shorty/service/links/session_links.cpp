#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/lookup.h"
#include "shorty/links/urls/forwarding.h"
#include "shorty/service/links/link_creation.h"
#include "shorty/service/redirect/redirector.h"
#include "shorty/service/session.h"

namespace shorty {

std::vector<Operations::Created> Session::create_links(std::span<const LinkInput> inputs) {
  return shorty::create_links(service_, caller_, inputs);
}

Resolution Session::resolve(std::string_view pasted) {
  const BaseUrl& base_url = service_.rules().base_url();
  pasted = trim_unicode(pasted);
  if (pasted.empty()) fail(ErrorCode::invalid, "the key is empty");
  const ShortPath path = base_url.split_pasted(pasted);
  std::optional<Link> link;
  std::optional<std::string> target;
  service_.store().read([&](Tables& tables) {
    // An imported key may hold a `?` or a `%`, so the text is first taken as it stands.
    if ((link = find_exactly(tables.links, pasted))) {
      target = link->target;
    } else if ((link = find_forgivingly(tables.links, path.key))) {
      target = forwarded_target(*link, path.rest, path.query);
    }
  });
  if (!link || !target) throw no_such_link(pasted);
  const LinkState state = state_of(*link, link->visits, service_.clock().now());
  if (state != LinkState::live) throw link_not_live(*link, state);
  if (link->is_protected()) {
    caller_.require_acting_for(link->user, "resolve another user's protected link");
  }
  return {link->key(), base_url.short_url(link->key()), std::move(*target)};
}

LinkPage Session::list_links(const LinkQuery& query) {
  const LinkRules& rules = service_.rules();
  const std::int64_t limit = parse_integer("limit", std::to_string(query.limit), 1, kMaxPageSize);
  if (!is_utf8(query.search + query.tag) || contains(query.search + query.tag, '\0')) {
    fail(ErrorCode::invalid, "the search or the tag is not UTF-8 text");
  }
  LinkFilter filter;
  filter.search = query.search;
  filter.tag = query.tag;
  filter.limit = limit + 1;
  if (!query.user.empty() || caller_.role == Role::member) {
    filter.user = accept_owner(caller_, query.user.empty() ? caller_.user : query.user);
  }
  if (!query.cursor.empty()) {
    filter.after_id = parse_integer("the cursor", query.cursor, 0, INT64_MAX);
  }
  std::vector<Link> links;
  service_.store().read([&](Tables& tables) { links = tables.links.list(filter); });
  LinkPage page;
  if (std::cmp_greater(links.size(), limit)) {
    links.pop_back();
    page.next_cursor = std::to_string(links.back().id);
  }
  for (const Link& link : links) page.links.push_back(rules.view(link));
  return page;
}

Link Session::owned_link(Tables& tables, std::string_view key) const {
  std::optional<Link> link = find_exactly(tables.links, key);
  if (!link && contains(key, "://") && service_.rules().base_url().is_short_url(key)) {
    const ShortPath path = service_.rules().base_url().split_pasted(key);
    if (path.rest.empty()) link = find_exactly(tables.links, path.key);
  }
  if (!link) throw no_such_link(key);
  caller_.require_acting_for(link->user, "see or change another user's link");
  return std::move(*link);
}

void Session::forget_cached(const Link& link) {
  service_.changes().catch_up_on_own_change();
  service_.cache().forget(link.key());
  for (const std::string& key : link.other_keys()) service_.cache().forget(key);
}

LinkView Session::get_link(std::string_view key) {
  Link link;
  service_.store().read([&](Tables& tables) { link = owned_link(tables, key); });
  return service_.rules().view(link);
}

LinkView Session::edit_link(std::string_view key, const LinkInput& input) {
  const LinkRules& rules = service_.rules();
  get_link(key);  // A miss must neither create a database nor cost a password hash.
  if (input.reuse) fail(ErrorCode::invalid, "reuse applies only to a new link");
  const std::string owner = input.user ? accept_owner(caller_, *input.user) : "";
  const std::string password_hash = accept_password(input.password.value_or(""));
  const UnixMs now = service_.clock().now();
  Link link;
  service_.store().write([&](Tables& tables) {
    const Link before = owned_link(tables, key);
    link = before;
    rules.apply(input, link, now);
    if (input.password) link.password_hash = password_hash;
    link.has_password = !link.password_hash.empty();
    if (input.user && owner != link.user) {
      link.user = owner;
      ensure_user(tables.accounts, owner, now);
    }
    if (!link.alias.empty() && link.alias != before.alias) claim_alias(tables.links, link);
    tables.links.update(before, link);
  });
  forget_cached(link);
  return rules.view(link);
}

void Session::delete_link(std::string_view key) {
  get_link(key);  // A miss must not create a database.
  Link link;
  service_.store().write([&](Tables& tables) {
    link = owned_link(tables, key);
    tables.links.remove(link);
  });
  forget_cached(link);
}

LinkStats Session::link_stats(std::string_view key, std::int64_t days) {
  LinkStats stats;
  service_.store().read([&](Tables& tables) {
    const Link link = owned_link(tables, key);
    stats = summarize_visits(tables.visits, link.id, days, service_.clock().now());
    stats.key = link.key();
  });
  return stats;
}

}  // namespace shorty
