#pragma once

#include <string>
#include <vector>

#include "shorty/accounts/group_table.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

Members members_of(Group& group);

struct GroupList {
  std::vector<Group> groups;
};
Members members_of(GroupList& list);

/// Anyone gets every group's name, since they may give it a link. Only admins and a group's own
/// members learn who is in it.
struct ListGroups {
  using Reply = GroupList;
};
inline Members members_of(ListGroups& /*request*/) { return {}; }
GroupList perform(Session& session, const ListGroups& request);

struct AddGroup {
  using Reply = Group;
  std::string name;
};
Members members_of(AddGroup& request);
Group perform(Session& session, const AddGroup& request);

struct RemoveGroup {
  using Reply = Done;
  std::string name;
};
Members members_of(RemoveGroup& request);
Done perform(Session& session, const RemoveGroup& request);

/// It applies to all of the users, or to none.
struct MembershipChange {
  using Reply = Group;
  std::string name;
  std::vector<std::string> users;
};
Members members_of(MembershipChange& request);

struct JoinGroup : MembershipChange {};
Group perform(Session& session, const JoinGroup& request);

struct LeaveGroup : MembershipChange {};
Group perform(Session& session, const LeaveGroup& request);

}  // namespace shorty
