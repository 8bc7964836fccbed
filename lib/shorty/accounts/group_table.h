#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

/// Users who may edit the group's links as their owners may.
struct Group {
  std::string name;
  UnixMs created_at = 0;
  std::int64_t id = 0;
  /// Their names, in order. The table leaves this empty; see GroupTable::users_in.
  std::vector<std::string> users;
};

/// Who put a user in a group. A sign-in takes back only what an identity provider said.
enum class JoinedBy { admin, provider };

/// Groups and their members, inside one transaction. Writes but `add` need WriteScope::accounts.
class GroupTable {
 public:
  virtual ~GroupTable() = default;

  virtual std::optional<Group> group(std::string_view name) = 0;
  /// These three are in the order of names.
  virtual std::vector<Group> groups() = 0;
  virtual std::vector<Group> groups_of(std::int64_t user_id) = 0;
  virtual std::vector<std::string> users_in(std::int64_t group_id) = 0;
  /// Also knows removed groups, which the history names.
  virtual std::string name_of(std::int64_t id) = 0;

  /// Gives the one that has the name, if another write was quicker. No ID is ever given twice.
  virtual Group add(std::string_view name, UnixMs now) = 0;
  /// Its links stay with their owners.
  virtual void remove(std::int64_t id) = 0;

  /// If both an admin and a provider say so, the admin's word is the one that is kept.
  virtual void join(std::int64_t group_id, std::int64_t user_id, JoinedBy by) = 0;
  virtual void leave(std::int64_t group_id, std::int64_t user_id) = 0;
  virtual void leave_providers_groups(std::int64_t user_id) = 0;
};

}  // namespace shorty
