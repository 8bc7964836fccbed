#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/links/rules/rule.h"

namespace shorty {

// Rules as `[{"when": {"device": ["ios"]}, "longURL": "..."}]`, from and to rule_text's lines.

Json rules_json(const std::vector<std::string>& lines);

/// A lone value need not be in an array. Throws Error(invalid), naming the rule and the part.
std::vector<std::string> read_rules_json(const Json& rules);

std::string rules_schema();

/// Passes each rule through `change`, with its number in any error. Throws Error(invalid).
std::vector<std::string> rewrite_rules(const std::vector<std::string>& lines, Zone zone,
                                       const std::function<void(Rule&)>& change);

}  // namespace shorty
