#include "shorty/service/links/tag_operations.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/links/fields/field_checks.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

std::string accept_tag(std::string_view field, const std::string& typed) {
  return for_field(field, [&] { return accept_tags({typed}).front(); });
}

/// An empty replacement removes the tag.
Retagged replace_tag(Session& session, const std::string& tag, const std::string& replacement) {
  constexpr std::int64_t kLinksAtOnce = 200;
  const Clock& clock = session.service().clock();
  const std::int64_t deadline_ms = clock.steady_ms() + kSecondMs;
  LinkFilter filter{.tag = tag, .user_id = visible_owner(session.caller()), .limit = 1};
  // A miss must not create a database.
  session.store().read([&](Tables& tables) {
    if (!tables.links.list(filter).empty()) return;
    fail(ErrorCode::not_found, "{} has the tag {}; see 'shorty tag list'",
         filter.user_id ? "none of your links" : "no link", quote(tag));
  });
  Retagged done{.has_more = tag != replacement};
  filter.limit = kLinksAtOnce + 1;
  while (done.has_more && (done.links == 0 || clock.steady_ms() < deadline_ms)) {
    session.write_links(WriteScope::links, [&](Tables& tables, LinkWriter& writer) {
      std::vector<Link> links = tables.links.list(filter);
      done.has_more = std::ssize(links) > kLinksAtOnce;
      if (done.has_more) links.pop_back();
      for (const Link& before : links) {
        Link after = before;
        std::replace(after.tags.begin(), after.tags.end(), tag, replacement);
        std::erase(after.tags, "");
        after.tags = accept_tags(after.tags);
        writer.change(before, after, Action::edit);
        filter.after_id = before.id;
      }
      done.links += std::ssize(links);
    });
    if (done.has_more) session.give_way();
  }
  return done;
}

}  // namespace

Members members_of(TagSummary& tag) {
  return {member("name", tag.name), member("links", tag.links),
          member("visits", tag.totals.visits, "Of those links for all time, as is bots."),
          member("bots", tag.totals.bots)};
}

Members members_of(TagPage& page) {
  return {member("tags", page.tags),
          member("nextCursor", page.next_cursor, "Null on the last page.").with(Member::nullable)};
}

Members members_of(ListTags& request) {
  return {
      member("cursor", request.cursor, "The previous page's nextCursor.").with(Member::omitted)};
}

TagPage perform(Session& session, const ListTags& request) {
  constexpr std::int64_t kTagsOnPage = 10'000;
  const std::string after = request.cursor.empty() ? "" : accept_tag("cursor", request.cursor);
  TagPage page;
  session.store().read_snapshot([&](Tables& tables) {
    page.tags = tables.reports.tags(visible_owner(session.caller()), after, kTagsOnPage + 1);
  });
  if (std::ssize(page.tags) > kTagsOnPage) {
    page.tags.pop_back();
    page.next_cursor = page.tags.back().name;
  }
  return page;
}

Members members_of(Retagged& retagged) {
  return {member("links", retagged.links, "How many links it changed."),
          member("hasMore", retagged.has_more, "It stopped after a second; send it again.")};
}

Members members_of(RenameTag& request) {
  return {member("name", request.name, "The tag."),
          member("newName", request.new_name, "It may be in use already.").with(Member::required)};
}

Retagged perform(Session& session, const RenameTag& request) {
  const std::string name = accept_tag("name", request.name);
  return replace_tag(session, name, accept_tag("newName", request.new_name));
}

Members members_of(RemoveTag& request) { return {member("name", request.name, "The tag.")}; }

Retagged perform(Session& session, const RemoveTag& request) {
  return replace_tag(session, accept_tag("name", request.name), "");
}

}  // namespace shorty
