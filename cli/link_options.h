#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/parsing/command.h"
#include "shorty/service/links/link_operations.h"

namespace shorty::cli {

class Context;

enum class LinkCommand { create, edit };

/// The options that set a link's fields, followed by `more`.
std::vector<Option> link_options(LinkCommand command, const std::vector<Option>& more);

/// Reads them, and the password if there is one. Throws Error(invalid).
LinkInput read_link_options(const Arguments& arguments);

/// The option with which a command names the domain of its keys.
Option domain_option();

/// Its value, or empty text. Throws Error(invalid) if it is given and empty.
std::string chosen_domain(const Arguments& arguments);

/// A key or a short URL, with that domain.
LinkRef link_named(const Context& context, std::string_view key);

/// Prints a link that was written: its short URL or its JSON, and its warnings on standard error.
void print_saved(Context& context, SavedLink link);

}  // namespace shorty::cli
