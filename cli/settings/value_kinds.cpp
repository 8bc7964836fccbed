#include "cli/settings/value_kinds.h"

#include <unistd.h>

#include "cli/settings/environment.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"

namespace shorty::cli {

void GivenValue::require_text() const {
  if (text.empty()) fail(ErrorCode::invalid, "{} is empty", origin);
}

std::vector<std::string> ValueKind::split_list(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view part : split(text, ',')) values.emplace_back(trim(part));
  return values;
}

std::vector<std::string> Url::split_list(std::string_view text) {
  std::vector<std::string> urls;
  for (const std::string_view part : split(text, ',')) {
    const bool starts_url = urls.empty() || contains(part, "://");
    (starts_url ? urls.emplace_back() : urls.back() += ',') += trim(part);
  }
  return urls;
}

std::string Path::parse(const GivenValue& given) {
  given.require_text();
  const std::string expanded = expand_home(std::string(given.text));
  return expanded.starts_with('/') ? expanded : std::string(given.folder) + expanded;
}

std::vector<std::string> Path::split_list(std::string_view text) {
  const std::string whole(text);
  if (access(expand_home(whole).c_str(), F_OK) == 0) return {whole};
  return ValueKind::split_list(text);
}

bool Flag::parse(const GivenValue& given) {
  return parse_choice(given, {"false", "true", "0", "1", "no", "yes"}) % 2 == 1;
}

std::int64_t Integer::parse(const GivenValue& given) const {
  return parse_integer(given.origin, given.text, min, max);
}

std::int64_t Duration::parse(const GivenValue& given) {
  const std::string text = std::string(given.text) + (is_digits(given.text) ? "s" : "");
  if (const auto duration = parse_duration(text)) return *duration;
  fail(ErrorCode::invalid, "{} must be a duration such as 90s or 5m, not {}", given.origin,
       quote(given.text));
}

std::size_t parse_choice(const GivenValue& given, const std::vector<std::string>& words) {
  const auto found = std::find(words.begin(), words.end(), to_lower(given.text));
  if (found == words.end()) {
    fail(ErrorCode::invalid, "{} must be one of {}, not {}", given.origin, join(words, ", "),
         quote(given.text));
  }
  return static_cast<std::size_t>(found - words.begin());
}

}  // namespace shorty::cli
