#pragma once

#include "shorty/accounts/accounts.h"
#include "shorty/service/store.h"
#include "shorty/transfer/import/row_reader.h"

namespace shorty {

/// Takes from a member's row what a create could not give, with a note. Throws Error(denied) if it
/// is another user's, or brings a domain along.
void keep_to_members_fields(ImportRow& row, const std::string& member, Notes& notes);

/// Rejects a row with a key or a group that the caller could not give to a link. It tells nothing
/// of a link that the caller may not edit.
void check_rights(Tables& tables, const Caller& caller, ImportRow& row, UnixMs now);

}  // namespace shorty
