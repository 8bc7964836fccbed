#include "shorty/links/rules/rule_json.h"

#include "shorty/base/error.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

template <typename Items, typename ToLine>
std::vector<std::string> numbered_lines(const Items& items, const ToLine& to_line) {
  if (items.size() > kMaxRules) {
    throw Error(ErrorCode::invalid,
                fmt::format("{} rules are over the limit of {}", items.size(), kMaxRules), "rules");
  }
  std::vector<std::string> lines;
  for (const auto& item : items) {
    try {
      lines.push_back(to_line(item));
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("rule {}: {}", lines.size() + 1, error.what()),
                  "rules");
    }
  }
  return lines;
}

std::vector<std::string> values_of(const Json& condition) {
  std::vector<std::string> values;
  for (const Json& value :
       condition.kind == Json::Kind::array ? condition.children : std::vector{condition}) {
    if (value.kind != Json::Kind::string && value.kind != Json::Kind::number) {
      fail(ErrorCode::invalid, "the values of a condition must be strings or numbers");
    }
    values.push_back(value.text);
  }
  return values;
}

std::string line_of(const Json& json) {
  JsonFields fields(json);
  const Json* when = fields.any("when");
  Rule rule{.target = fields.string("longURL").value_or("")};
  fields.refuse_others();
  if (when == nullptr || when->kind != Json::Kind::object || when->children.empty()) {
    fail(ErrorCode::invalid,
         R"(when must be an object of conditions, such as {{"device":["ios"]}})");
  }
  for (const Json& condition : when->children) {
    rule.when.push_back(read_condition(condition.name, values_of(condition), Zone::utc));
  }
  // Otherwise a target such as `country=DE a.example` would become a condition.
  if (read_rule(rule_text(rule), Zone::utc).target != trim(rule.target)) {
    fail(ErrorCode::invalid, "longURL is not a URL");
  }
  return rule_text(rule);
}

}  // namespace

Json rules_json(const std::vector<std::string>& lines) {
  Json array{.kind = Json::Kind::array};
  for (const std::string& line : lines) {
    Rule rule = read_rule(line, Zone::utc);
    Json when{Json::Kind::object, "", "when"};
    for (const Condition& condition : rule.when) {
      Json& values = when.children.emplace_back(
          Json{Json::Kind::array, "",
               std::string(kConditionNames.at(static_cast<std::size_t>(condition.kind)))});
      for (const std::string& value : condition.values)
        values.children.push_back({Json::Kind::string, value});
    }
    array.children.push_back(
        {Json::Kind::object,
         "",
         "",
         {std::move(when), {Json::Kind::string, std::move(rule.target), "longURL"}}});
  }
  return array;
}

std::vector<std::string> read_rules_json(const Json& rules) {
  if (rules.kind != Json::Kind::array)
    throw Error(ErrorCode::invalid, "rules must be an array", "rules");
  return numbered_lines(rules.children, line_of);
}

std::string rules_schema() {
  std::vector<std::string> conditions;
  conditions.reserve(kConditionNames.size());
  for (const std::string_view name : kConditionNames) {
    conditions.push_back(
        fmt::format(R"("{}":{{"type":"array","items":{{"type":"string"}}}})", name));
  }
  return R"({"type":"array","items":{"type":"object","required":["when","longURL"],"properties":)"
         R"({"when":{"type":"object","properties":{)" +
         join(conditions, ",") + R"(}},"longURL":{"type":"string"}}}})";
}

std::vector<std::string> rewrite_rules(const std::vector<std::string>& lines, Zone zone,
                                       const std::function<void(Rule&)>& change) {
  return numbered_lines(lines, [&](const std::string& line) {
    Rule rule = read_rule(line, zone);
    if (change) change(rule);
    std::string text = rule_text(rule);
    read_rule(text, Zone::utc);  // The change may have made its times contradict each other.
    return text;
  });
}

}  // namespace shorty
