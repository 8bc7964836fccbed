#pragma once

#include "shorty/links/fields/link_input.h"
#include "shorty/service/accounts/authorize.h"
#include "shorty/service/store.h"

namespace shorty {

struct LinkSearch {
  Permission permission = Permission::read;
  enum class Among { live, deleted, live_then_deleted } among = Among::live;
  /// A short URL on a host that is no domain's names a link too. It is safe only for reading.
  bool any_host = false;
};

/// The link that a key or a short URL names exactly, with its domain and short URL filled in.
/// Throws Error(not_found), or Error(denied) if the caller lacks the permission.
Link locate(Tables& tables, const LinkRules& rules, const Caller& caller, const LinkRef& ref,
            LinkSearch search);

}  // namespace shorty
