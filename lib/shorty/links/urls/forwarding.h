#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/links/link.h"
#include "shorty/links/rules/rule_choice.h"

namespace shorty {

/// Where a visit goes, and which rule sent it there.
struct Heading {
  std::string target;
  /// From 1; 0 for none.
  std::size_t rule = 0;
};

/// Where a visit to `<key><rest>?<query>` goes: by the template if it has a path, else by the first
/// rule that holds, else to the link's target. What the link forwards is added after the target's
/// own path and query, so its host and fragment stay. Empty if the link takes no such path.
std::optional<Heading> heading_of(const Destination& link, std::string_view rest,
                                  const VisitFacts& visit,
                                  SecretRules secrets = SecretRules::obeyed);

/// The same for a visit that no rule holds for.
std::optional<std::string> forwarded_target(const Destination& link, std::string_view rest,
                                            std::string_view query);

}  // namespace shorty
