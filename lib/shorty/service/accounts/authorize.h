#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/accounts/accounts.h"
#include "shorty/links/link.h"

namespace shorty {

/// What a caller wants to do with a link.
enum class Permission {
  /// Learn where it leads, without a visit.
  resolve,
  /// See it and its statistics, but for what `seen_by` leaves out.
  read,
  /// Change or delete it, see its history, and add keys beneath it.
  edit,
};

/// The one place that decides who may do what with a link.
bool may(const Caller& caller, Permission permission, const Link& link);

/// Throws Error(denied) unless the caller may.
void authorize(const Caller& caller, Permission permission, const Link& link);

/// A link that the caller may read, without the targets that only its editors may.
Link seen_by(const Caller& caller, Link link);

/// The owner whose links a caller's lists and totals cover; empty for everyone's.
std::optional<std::int64_t> visible_owner(const Caller& caller);

/// The owner that `caller` asks for. Throws Error(invalid) or Error(denied).
std::string accept_owner(const Caller& caller, std::string_view name);

}  // namespace shorty
