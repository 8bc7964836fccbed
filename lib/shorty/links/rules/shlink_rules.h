#pragma once

#include <string>
#include <vector>

#include "shorty/base/json/json.h"
#include "shorty/links/rules/rule.h"

namespace shorty {

// Rules as Shlink writes them: `{"longUrl": "...", "conditions": [{type, matchKey, matchValue}]}`.
// What Shlink cannot say is written so that it is read back unchanged: several values are joined by
// commas, and a share or a choice of parameters keeps shorty's name as its type.

std::string shlink_rule_json(const Rule& rule, std::int64_t priority);

/// rule_text's lines. Throws Error(invalid), naming the rule and the part.
std::vector<std::string> read_shlink_rules(const Json& rules);

}  // namespace shorty
