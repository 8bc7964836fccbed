#pragma once

#include <string>
#include <vector>

#include "shorty/accounts/account_table.h"
#include "shorty/service/links/link_operations.h"

namespace shorty {

Members members_of(User& user);

/// A user, with what hangs on them.
struct UserDetails : User {
  /// Those that are not deleted.
  std::int64_t links = 0;
  std::vector<std::string> groups;
  bool removed = false;
};
Members members_of(UserDetails& user);

/// A removed user of that name comes back, with their links.
struct AddUser {
  using Reply = UserDetails;
  std::string name;
  bool admin = false;
};
Members members_of(AddUser& request);
UserDetails perform(Session& session, const AddUser& request);

/// Also knows removed users.
struct ShowUser {
  using Reply = UserDetails;
  std::string name;
};
Members members_of(ShowUser& request);
UserDetails perform(Session& session, const ShowUser& request);

struct EditUser {
  using Reply = User;
  std::string name;
  bool admin = false;
};
Members members_of(EditUser& request);
User perform(Session& session, const EditUser& request);

struct UserList {
  std::vector<User> users;
};
Members members_of(UserList& list);

struct ListUsers {
  using Reply = UserList;
};
inline Members members_of(ListUsers& /*request*/) { return {}; }
UserList perform(Session& session, const ListUsers& request);

/// With either option it also takes a user who is removed already, so it can be finished later.
struct RemoveUser {
  using Reply = Done;
  std::string name;
  /// The user who gets their links; empty for nobody.
  std::string give_to;
  bool erase = false;
};
Members members_of(RemoveUser& request);
Done perform(Session& session, const RemoveUser& request);

}  // namespace shorty
