#include "shorty/service/accounts/authorize.h"

#include "shorty/base/error.h"

namespace shorty {

bool may(const Caller& caller, Permission permission, const Link& link) {
  if (caller.role != Role::member || link.user_id == caller.user_id) return true;
  return permission == Permission::resolve && !link.is_protected();
}

void authorize(const Caller& caller, Permission permission, const Link& link) {
  if (may(caller, permission, link)) return;
  caller.refuse_member(permission == Permission::resolve ? "resolve another user's protected link"
                                                         : "see or change another user's link");
}

std::optional<std::int64_t> visible_owner(const Caller& caller) {
  return caller.role == Role::member ? std::optional(caller.user_id) : std::nullopt;
}

std::string accept_owner(const Caller& caller, std::string_view name) {
  std::string owner = accept_user_name(name);
  if (owner != caller.user)
    for_field("userId", [&] { caller.refuse_member("act for another user"); });
  return owner;
}

}  // namespace shorty
