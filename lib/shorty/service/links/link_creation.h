#pragma once

#include "shorty/accounts/accounts.h"
#include "shorty/service/operations.h"
#include "shorty/service/service.h"

namespace shorty {

/// Operations::create_links, in one transaction for all of the inputs.
std::vector<Operations::Created> create_links(Service& service, const Caller& caller,
                                              std::span<const LinkInput> inputs);

/// Gives the link its alias. Throws Error(conflict), having written nothing, if another link has
/// that key, or an alias that differs from it only in letter case.
void claim_alias(LinkTable& links, const Link& link);

/// The owner that `caller` asks for. Throws Error(invalid) or Error(denied).
std::string accept_owner(const Caller& caller, std::string_view name);

}  // namespace shorty
