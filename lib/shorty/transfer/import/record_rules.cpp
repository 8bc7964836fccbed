#include "shorty/transfer/import/record_rules.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/links/rules/shlink_rules.h"

namespace shorty {
namespace {

std::optional<std::uint64_t> priority_of(const Json& rule) {
  const Json* priority = rule.find("priority");
  return priority != nullptr ? parse_unsigned(priority->text) : std::nullopt;
}

}  // namespace

std::vector<std::string> rules_from_shlink(std::vector<Json> rules,
                                           const std::function<void(const std::string&)>& lose) {
  std::stable_sort(rules.begin(), rules.end(),
                   [](const Json& a, const Json& b) { return priority_of(a) < priority_of(b); });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Json* conditions = rules[i].find("conditions");
    // In Shlink, such a rule never holds.
    if (conditions == nullptr || conditions->children.empty()) continue;
    if (lines.size() == kMaxRules) {
      lose(fmt::format("loses its rules from number {} on, since a link has at most {}", i + 1,
                       kMaxRules));
      break;
    }
    try {
      lines.push_back(read_shlink_rules({.kind = Json::Kind::array, .children = {rules[i]}}).at(0));
    } catch (const Error& error) {
      // It names the rule by its place in that list of one.
      std::string_view cause = error.what();
      take_until(cause, ':');
      lose(fmt::format("loses its rule {}:{}", i + 1, cause));
    }
  }
  return lines;
}

}  // namespace shorty
