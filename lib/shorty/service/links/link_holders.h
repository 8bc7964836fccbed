#pragma once

#include <string_view>

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"

namespace shorty {

class LinkWriter;

// Who holds a link: its owner and its group. The caller must be allowed to edit it.

/// Empty text is no group. Throws Error(not_found) or Error(invalid).
void set_group(Tables& tables, Link& link, std::string_view name);

/// True if that added a user, as only an admin's edit can. Throws as set_group does.
bool hand_over(Tables& tables, LinkWriter& writer, const Caller& caller, Link& link,
               std::string_view name);

/// For a link that goes back to an earlier revision: names the holders whose IDs it had then.
/// Throws Error(denied) if a member would give it to a user who has been removed.
void restore_holders(Tables& tables, const Caller& caller, const Link& link, Link& earlier);

}  // namespace shorty
