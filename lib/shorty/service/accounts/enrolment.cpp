#include "shorty/service/accounts/enrolment.h"

#include "shorty/accounts/accounts.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

constexpr std::string_view kRemovedMark = " (removed";

/// Gives a user the first name that is free, of those that `name_for` makes from 1, 2 and so on.
void rename_to_free(AccountTable& accounts, std::int64_t id,
                    const std::function<std::string(std::int64_t)>& name_for) {
  std::int64_t number = 1;
  while (accounts.id_of(name_for(number))) ++number;
  accounts.rename_user(id, name_for(number));
}

void anonymize(AccountTable& accounts, std::int64_t id) {
  rename_to_free(accounts, id, [&](std::int64_t number) {
    return fmt::format("erased user {}", id + number - 1);
  });
}

void free_name(AccountTable& accounts, std::int64_t id, const std::string& name) {
  constexpr std::size_t kRoomForMark = 24;
  if (name.size() + kRoomForMark > kMaxNameBytes) return anonymize(accounts, id);
  rename_to_free(accounts, id, [&](std::int64_t number) {
    return fmt::format("{}{}{})", name, kRemovedMark, number > 1 ? fmt::format(" {}", number) : "");
  });
}

}  // namespace

User existing_user(Tables& tables, std::string_view name) {
  std::optional<User> user = tables.accounts.user(accept_user_name(name));
  if (!user) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no user {}; see 'shorty user list' and 'shorty user add'",
                            quote(name)),
                "userId");
  }
  return std::move(*user);
}

Group existing_group(Tables& tables, std::string_view name) {
  std::optional<Group> group = tables.groups.group(accept_group_name(name));
  if (!group) {
    throw Error(ErrorCode::not_found,
                fmt::format("there is no group {}; see 'shorty group list'", quote(name)), "group");
  }
  return std::move(*group);
}

User add_fresh_user(Tables& tables, std::string_view name, bool admin, UnixMs now) {
  const User user{accept_user_name(name), admin, now};
  if (tables.accounts.user(user.name)) {
    fail(ErrorCode::conflict, "the user {} exists", quote(user.name));
  }
  if (const auto id = tables.accounts.id_of(user.name)) free_name(tables.accounts, *id, user.name);
  tables.accounts.put_user(user);
  return existing_user(tables, user.name);
}

void follow_provider_groups(Tables& tables, std::int64_t user_id,
                            const std::vector<std::string>& names, UnixMs now) {
  tables.groups.leave_providers_groups(user_id);
  for (const std::string& given : names) {
    std::string name;
    try {
      name = accept_group_name(given);
    } catch (const Error&) {
      continue;
    }
    const std::optional<Group> group = tables.groups.group(name);
    tables.groups.join(group ? group->id : tables.groups.add(name, now).id, user_id,
                       JoinedBy::provider);
  }
}

void erase_name(Tables& tables, const std::string& name) {
  for (const std::int64_t id : tables.accounts.removed_users(name + std::string(kRemovedMark))) {
    anonymize(tables.accounts, id);
  }
  const std::optional<std::int64_t> id = tables.accounts.id_of(name);
  if (id && !tables.accounts.user(name)) anonymize(tables.accounts, *id);
}

void change_accounts(Store& store, const Store::Work& check, const Store::Work& change) {
  store.read(check);
  store.write_in(WriteScope::accounts, change);
}

}  // namespace shorty
