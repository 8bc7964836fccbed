#include "shorty/links/urls/query.h"

#include <algorithm>
#include <set>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

std::string name_of(std::string_view parameter) {
  return decode_query_part(parameter.substr(0, parameter.find('=')));
}

}  // namespace

std::string decode_query_part(std::string_view part) {
  std::string text(part);
  std::replace(text.begin(), text.end(), '+', ' ');
  return contains(text, '%') ? percent_decode(text) : text;
}

std::string without_parameters_of(std::string_view query, std::string_view other) {
  std::set<std::string> names;
  for (const std::string_view parameter : split(other, '&')) names.insert(name_of(parameter));
  std::vector<std::string> kept;
  for (const std::string_view parameter : split(query, '&')) {
    if (!names.contains(name_of(parameter))) kept.emplace_back(parameter);
  }
  return join(kept, "&");
}

std::string with_utm(std::string_view target, std::string_view setting) {
  std::string_view value = setting;
  std::string name = to_lower(take_until(value, '='));
  if (!name.starts_with("utm_")) name.insert(0, "utm_");
  if (!contains(setting, '=') || name == "utm_" || encode_component(name) != name ||
      !is_utf8(value)) {
    fail(ErrorCode::invalid, "{} is not a UTM parameter; write it like source=newsletter",
         quote(setting));
  }
  const UrlParts url = split_url(target);
  std::vector<std::string> parameters;
  bool is_placed = value.empty();
  for (const std::string_view parameter : split(url.query.substr(url.query.empty() ? 0 : 1), '&')) {
    if (name_of(parameter) != name) {
      parameters.emplace_back(parameter);
    } else if (!std::exchange(is_placed, true)) {
      parameters.push_back(name + '=' + encode_component(value));
    }
  }
  if (!is_placed) {
    if (!parameters.empty() && parameters.back().empty()) parameters.pop_back();
    parameters.push_back(name + '=' + encode_component(value));
  }
  return fmt::format("{}{}{}{}",
                     target.substr(0, target.size() - url.query.size() - url.fragment.size()),
                     parameters.empty() ? "" : "?", join(parameters, "&"), url.fragment);
}

}  // namespace shorty
