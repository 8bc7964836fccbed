#include "shorty/service/accounts/account_operations.h"

#include "shorty/base/text/escape.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/links/link_writer.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

User user_or_removed(Tables& tables, std::string_view typed) {
  const std::string name = accept_user_name(typed);
  const std::optional<std::int64_t> id = tables.accounts.id_of(name);
  if (!id) return existing_user(tables, typed);
  return tables.accounts.user(name).value_or(User{.name = name, .id = *id});
}

UserDetails details_of(Tables& tables, std::string_view name) {
  UserDetails user{user_or_removed(tables, name)};
  user.links = tables.links.totals(user.id).links;
  for (Group& group : tables.groups.groups_of(user.id))
    user.groups.push_back(std::move(group.name));
  user.removed = !tables.accounts.user(user.name);
  return user;
}

/// In short transactions, so that other writers get their turns.
void hand_over_links(Session& session, const User& leaver, const User& heir) {
  const LinkFilter filter{.user_id = leaver.id, .limit = 500};
  for (bool has_more = true; has_more;) {
    session.write_links(WriteScope::links, [&](Tables& tables, LinkWriter& writer) {
      const std::vector<Link> links = tables.links.list(filter);
      for (const Link& before : links) {
        Link after = before;
        after.user_id = heir.id;
        writer.change(before, after, Action::edit);
      }
      has_more = std::ssize(links) == filter.limit;
      if (!has_more) tables.accounts.pass_on_deleted_links(leaver.id, heir.id);
    });
  }
}

}  // namespace

Members members_of(User& user) {
  return {member("name", user.name), member("admin", user.admin),
          time_member("creationTime", user.created_at)};
}

Members members_of(UserDetails& user) {
  return members_of(static_cast<User&>(user)) +
         Members{
             member("links", user.links, "How many they own, the deleted ones aside."),
             member("groups", user.groups),
             member("removed", user.removed, "They are no user now, but their name is on record.")
                 .with(Member::omitted)};
}

Members members_of(AddUser& request) {
  return {member("name", request.name).with(Member::required | Member::or_number),
          member("admin", request.admin)};
}

UserDetails perform(Session& session, const AddUser& request) {
  const std::string& name = request.name;
  session.caller().require_admin("add a user");
  UserDetails user{
      {for_field("name", [&] { return accept_user_name(name); }), request.admin, session.now()}};
  session.store().write_in(WriteScope::accounts, [&](Tables& tables) {
    if (tables.accounts.user(user.name)) {
      throw Error(ErrorCode::conflict,
                  fmt::format("the user {} exists; 'shorty user edit' changes a role", quote(name)),
                  "name");
    }
    tables.accounts.put_user(user);
    user = details_of(tables, user.name);
  });
  return user;
}

Members members_of(ShowUser& request) { return {member("name", request.name, "A user's name.")}; }

UserDetails perform(Session& session, const ShowUser& request) {
  session.caller().require_admin("look at a user");
  UserDetails user;
  session.store().read([&](Tables& tables) { user = details_of(tables, request.name); });
  return user;
}

Members members_of(EditUser& request) {
  return {member("name", request.name, "A user's name."),
          member("admin", request.admin).with(Member::required)};
}

User perform(Session& session, const EditUser& request) {
  session.caller().require_admin("change a user");
  User user;
  const auto find = [&](Tables& tables) { user = existing_user(tables, request.name); };
  change_accounts(session.store(), find, [&](Tables& tables) {
    find(tables);
    user.admin = request.admin;
    tables.accounts.put_user(user);
  });
  return user;
}

Members members_of(UserList& list) { return {member("users", list.users)}; }

UserList perform(Session& session, const ListUsers& /*request*/) {
  session.caller().require_admin("list users");
  std::vector<User> users;
  session.store().read([&](Tables& tables) { users = tables.accounts.users(); });
  return {std::move(users)};
}

Members members_of(RemoveUser& request) {
  return {member("name", request.name, "A user's name."),
          member("giveTo", request.give_to, "The user who gets their links.").with(Member::omitted),
          member("erase", request.erase, "Also remove their name from all that is stored.")
              .with(Member::omitted)};
}

Done perform(Session& session, const RemoveUser& request) {
  session.caller().require_admin("remove a user");
  const bool has_heir = !request.give_to.empty();
  User leaver;
  User heir;
  const auto find = [&](Tables& tables) {
    leaver = (has_heir || request.erase ? user_or_removed : existing_user)(tables, request.name);
    if (has_heir)
      heir = for_field("giveTo", [&] { return existing_user(tables, request.give_to); });
    if (heir.id != leaver.id) return;
    throw Error(ErrorCode::invalid, "the links must go to another user", "giveTo");
  };
  // First, so that they can make no more links while theirs are handed over.
  change_accounts(session.store(), find, [&](Tables& tables) {
    find(tables);
    tables.accounts.remove_user(leaver.name);
    tables.identities.remove_all(leaver.id);
  });
  if (has_heir) hand_over_links(session, leaver, heir);
  if (request.erase) {
    session.store().write_in(WriteScope::accounts,
                             [&](Tables& tables) { erase_name(tables, leaver.name); });
  }
  return {};
}

}  // namespace shorty
