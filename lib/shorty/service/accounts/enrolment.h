#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/service/store.h"

namespace shorty {

// Steps that the operations on accounts share with sign-ins. Each runs inside one transaction, and
// those that write need WriteScope::accounts.

/// These throw Error(not_found), or Error(invalid) for what cannot be a name.
User existing_user(Tables& tables, std::string_view name);
Group existing_group(Tables& tables, std::string_view name);

/// Adds a user who has no links and no past. A removed user of that name keeps theirs, and is
/// called `NAME (removed)` from then on. Throws Error(conflict) if a user has the name.
User add_fresh_user(Tables& tables, std::string_view name, bool admin, UnixMs now);

/// Makes these the groups that a user has by an identity provider's word, adding those that do not
/// exist. What an admin joined them to stays. Text that cannot be a group's name is passed over.
void follow_provider_groups(Tables& tables, std::int64_t user_id,
                            const std::vector<std::string>& names, UnixMs now);

/// Renames the removed user of that name, and any who had it before, to `erased user N`.
void erase_name(Tables& tables, const std::string& name);

/// A write that is preceded by `check` in a read, so that a miss creates no database.
void change_accounts(Store& store, const Store::Work& check, const Store::Work& change);

}  // namespace shorty
