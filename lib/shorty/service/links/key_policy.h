#pragma once

#include <string>

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"

namespace shorty {

/// Whether an alias may differ from another link's in letter case alone. Other shorteners have
/// such keys, so those that were imported may.
enum class CaseTwins { refused, allowed };

/// Throws Error(conflict) or Error(denied) unless the caller may give the link this key: it is
/// free, no other user's link forwards it, and it was not generated for another user's link.
void check_new_key(Tables& tables, const Caller& caller, const Link& link, const std::string& key,
                   CaseTwins twins = CaseTwins::refused);

}  // namespace shorty
