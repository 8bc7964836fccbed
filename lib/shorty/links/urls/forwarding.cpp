#include "shorty/links/urls/forwarding.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/keys/spelling.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

std::string encode(std::string_view text) {
  return percent_encode(text, [](char c) { return c <= ' ' || c > '~' || c == '#' || c == '\\'; });
}

bool climbs(std::string_view path) {
  const auto segments = split(path, '/');
  return std::any_of(segments.begin(), segments.end(),
                     [](std::string_view segment) { return dot_segment_depth(segment) == 2; });
}

}  // namespace

std::optional<std::string> forwarded_target(const Destination& link, std::string_view rest,
                                            std::string_view query) {
  if (!link.forward_query) query = {};
  if (rest == "/" || (!link.forward_path && is_stray_tail(percent_decode(rest)))) rest = {};
  if (rest.empty() && query.empty()) return link.target;

  const UrlParts url = split_url(link.target);
  // Without a host, as in `mailto:a@example.com`, a longer path would name someone else.
  if (!rest.empty() && (!link.forward_path || url.host.empty() || climbs(rest)))
    return std::nullopt;
  std::string target =
      link.target.substr(0, link.target.size() - url.query.size() - url.fragment.size());
  if (!rest.empty() && url.path.ends_with('/')) rest.remove_prefix(1);
  target += encode(rest);
  target += url.query;
  if (!query.empty()) {
    if (url.query.empty()) target += '?';
    if (url.query.size() > 1 && !url.query.ends_with('&')) target += '&';
    target += encode(query);
  }
  return target += url.fragment;
}

}  // namespace shorty
