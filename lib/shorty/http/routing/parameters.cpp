#include "shorty/http/routing/parameters.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxFields = 100;

std::string decode(std::string_view encoded) {
  std::string text(encoded);
  std::replace(text.begin(), text.end(), '+', ' ');
  return percent_decode(text);
}

}  // namespace

Parameters::Parameters(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view value = take_until(encoded, '&');
    if (value.empty()) continue;
    const std::string_view name = take_until(value, '=');
    add(decode(name), decode(value));
  }
}

void Parameters::add(std::string name, std::string value) {
  if (fields_.size() == kMaxFields) {
    fail(ErrorCode::invalid, "the request is over the limit of {} parameters", kMaxFields);
  }
  fields_.emplace_back(std::move(name), std::move(value));
}

std::optional<std::string> Parameters::get(std::string_view name) const {
  const auto found = std::find_if(fields_.rbegin(), fields_.rend(),
                                  [&](const auto& field) { return field.first == name; });
  return found == fields_.rend() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Parameters::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [field, value] : fields_) {
    if (field == name) values.push_back(value);
  }
  return values;
}

std::int64_t Parameters::integer(std::string_view name, std::int64_t if_missing) const {
  const std::string text = get(name).value_or("");
  if (text.empty()) return if_missing;
  const auto number = parse_unsigned(text);
  if (!number || *number > INT64_MAX) {
    fail(ErrorCode::invalid, "{} must be a whole number, not {}", name, quote(text));
  }
  return static_cast<std::int64_t>(*number);
}

void Parameters::allow_only(const std::vector<std::string_view>& names) const {
  for (const auto& field : fields_) {
    if (std::find(names.begin(), names.end(), field.first) != names.end()) continue;
    fail(ErrorCode::invalid, "unknown parameter {}; the parameters are {}", quote(field.first),
         join({names.begin(), names.end()}, ", "));
  }
}

}  // namespace shorty
