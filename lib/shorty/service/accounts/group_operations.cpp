#include "shorty/service/accounts/group_operations.h"

#include "shorty/base/text/escape.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::size_t kMostUsersAtOnce = 1000;

Member name_member(std::string& name) { return member("name", name, "A group's name."); }

Group change_members(Session& session, const MembershipChange& request, bool joins) {
  session.caller().require_admin("change a group");
  if (request.users.empty() || request.users.size() > kMostUsersAtOnce) {
    throw Error(ErrorCode::invalid, fmt::format("name 1 to {} users", kMostUsersAtOnce), "users");
  }
  Group group;
  const auto find = [&](Tables& tables) { group = existing_group(tables, request.name); };
  change_accounts(session.store(), find, [&](Tables& tables) {
    find(tables);
    for (const std::string& name : request.users) {
      const User user = for_field("users", [&] { return existing_user(tables, name); });
      if (joins) {
        tables.groups.join(group.id, user.id, JoinedBy::admin);
      } else {
        tables.groups.leave(group.id, user.id);
      }
    }
    group.users = tables.groups.users_in(group.id);
  });
  return group;
}

}  // namespace

Members members_of(Group& group) {
  return {member("name", group.name),
          member("users", group.users, "Empty unless the caller is an admin, or one of them."),
          time_member("creationTime", group.created_at)};
}

Members members_of(GroupList& list) { return {member("groups", list.groups)}; }

GroupList perform(Session& session, const ListGroups& /*request*/) {
  const Caller& caller = session.caller();
  GroupList list;
  session.store().read([&](Tables& tables) {
    list.groups = tables.groups.groups();
    for (Group& group : list.groups) {
      if (caller.role == Role::admin || caller.is_in_group(group.id)) {
        group.users = tables.groups.users_in(group.id);
      }
    }
  });
  return list;
}

Members members_of(AddGroup& request) {
  return {name_member(request.name).with(Member::required | Member::or_number)};
}

Group perform(Session& session, const AddGroup& request) {
  session.caller().require_admin("add a group");
  const std::string name = for_field("name", [&] { return accept_group_name(request.name); });
  Group group;
  session.store().write_in(WriteScope::accounts, [&](Tables& tables) {
    if (tables.groups.group(name)) {
      throw Error(ErrorCode::conflict, fmt::format("the group {} exists", quote(name)), "name");
    }
    group = tables.groups.add(name, session.now());
  });
  return group;
}

Members members_of(RemoveGroup& request) { return {name_member(request.name)}; }

Done perform(Session& session, const RemoveGroup& request) {
  session.caller().require_admin("remove a group");
  change_accounts(
      session.store(), [&](Tables& tables) { existing_group(tables, request.name); },
      [&](Tables& tables) { tables.groups.remove(existing_group(tables, request.name).id); });
  return {};
}

Members members_of(MembershipChange& request) {
  return {name_member(request.name),
          member("users", request.users, "Up to 1,000 users' names.").with(Member::required)};
}

Group perform(Session& session, const JoinGroup& request) {
  return change_members(session, request, true);
}

Group perform(Session& session, const LeaveGroup& request) {
  return change_members(session, request, false);
}

}  // namespace shorty
