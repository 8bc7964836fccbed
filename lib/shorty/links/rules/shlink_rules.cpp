#include "shorty/links/rules/shlink_rules.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/rules/rule_json.h"

namespace shorty {
namespace {

/// In the order of ConditionKind.
constexpr std::array<std::string_view, kConditionNames.size()> kShlinkTypes{
    "device",     "browser",     "language", "geolocation-country-code", "query", "ip-address",
    "after-date", "before-date", "share"};

std::string shlink_condition(std::string_view type, std::string_view key, std::string_view value) {
  return JsonWriter()
      .string("type", type)
      .string_or_null("matchKey", key)
      .string_or_null("matchValue", value)
      .finish();
}

std::string shlink_condition_json(const Condition& condition) {
  const std::string_view type = kShlinkTypes.at(static_cast<std::size_t>(condition.kind));
  std::vector<std::string> values = condition.values;
  if (condition.kind == ConditionKind::query && values.size() == 1) {
    std::string_view value = values.front();
    if (!contains(value, ':')) return shlink_condition("any-value-query-param", value, "");
    const std::string_view key = take_until(value, ':');
    return shlink_condition(value.empty() ? "valueless-query-param" : "query-param", key, value);
  }
  for (std::string& value : values) {
    if (condition.kind == ConditionKind::query) value = encode_component(value);
    if (condition.kind == ConditionKind::browser) value = to_lower(value);
  }
  return shlink_condition(type, "", join(values, ","));
}

/// `11.22.*.*` is `11.22.0.0/16`. Any other star is left to be refused.
std::string block_of_stars(std::string_view address) {
  std::string zeros;
  int bits = 32;
  for (; address.ends_with(".*"); address.remove_suffix(2), bits -= 8) zeros += ".0";
  return zeros.empty() ? std::string(address) : fmt::format("{}{}/{}", address, zeros, bits);
}

/// As a member of `when` in shorty's own JSON.
Json own_condition(const Json& condition) {
  JsonFields fields(condition);
  const std::string type = fields.string("type").value_or("");
  const std::string key = fields.string("matchKey").value_or("");
  const std::string value = fields.string_or_number("matchValue").value_or("");
  if (type == "any-value-query-param" || type == "valueless-query-param" || type == "query-param") {
    if (key.empty() || contains(key, ':'))
      fail(ErrorCode::invalid, "the matchKey {} is empty or has a colon", quote(key));
    const std::string tail = type == "query-param" ? ':' + value : ":";
    return {Json::Kind::string, type == "any-value-query-param" ? key : key + tail, "query"};
  }
  const auto* known = std::find(kShlinkTypes.begin(), kShlinkTypes.end(), type);
  if (known == kShlinkTypes.end())
    fail(ErrorCode::invalid, "shorty has no condition of the type {}", quote(type));
  const auto kind = static_cast<std::size_t>(known - kShlinkTypes.begin());
  Json values{Json::Kind::array, "", std::string(kConditionNames.at(kind))};
  for (const std::string_view part : split(value, ',')) {
    values.children.push_back(
        {Json::Kind::string, type == "ip-address" ? block_of_stars(part) : percent_decode(part)});
  }
  return values;
}

Json own_rule(const Json& rule) {
  JsonFields fields(rule);
  Json when{Json::Kind::object, "", "when"};
  for (const Json& condition : fields.array("conditions"))
    when.children.push_back(own_condition(condition));
  if (when.children.empty()) fail(ErrorCode::invalid, "it has no condition");
  Json target{Json::Kind::string, fields.string("longUrl").value_or(""), "longURL"};
  return {.kind = Json::Kind::object, .children = {std::move(when), std::move(target)}};
}

}  // namespace

std::string shlink_rule_json(const Rule& rule, std::int64_t priority) {
  return JsonWriter()
      .string("longUrl", rule.target)
      .integer("priority", priority)
      .array("conditions", rule.when, shlink_condition_json)
      .finish();
}

std::vector<std::string> read_shlink_rules(const Json& rules) {
  Json own{.kind = rules.kind};
  for (const Json& rule : rules.children) {
    try {
      own.children.push_back(own_rule(rule));
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("rule {}: {}", own.children.size() + 1, error.what()),
                  "rules");
    }
  }
  return read_rules_json(own);
}

}  // namespace shorty
