#include "shorty/service/links/link_holders.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/service/accounts/enrolment.h"
#include "shorty/service/links/link_writer.h"

namespace shorty {

void set_group(Tables& tables, Link& link, std::string_view name) {
  Group group = name.empty() ? Group() : existing_group(tables, name);
  link.group = std::move(group.name);
  link.group_id = group.id;
}

bool hand_over(Tables& tables, LinkWriter& writer, const Caller& caller, Link& link,
               std::string_view name) {
  const std::string owner = accept_user_name(name);
  if (owner == link.user) return false;
  if (caller.role == Role::member && !tables.accounts.user(owner)) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no user {} to hand the link to", quote(owner)), "userId");
  }
  link.user = owner;
  return writer.set_owner(link) && owner != caller.user;
}

void restore_holders(Tables& tables, const Caller& caller, const Link& link, Link& earlier) {
  if (earlier.user_id != link.user_id) {
    earlier.user = tables.accounts.name_of(earlier.user_id);
    if (!tables.accounts.user(earlier.user)) caller.refuse_member("give a link to a removed user");
  }
  if (earlier.group_id != link.group_id) {
    const std::optional<Group> group = tables.groups.group(tables.groups.name_of(earlier.group_id));
    earlier.group = group && group->id == earlier.group_id ? group->name : "";
  }
}

}  // namespace shorty
