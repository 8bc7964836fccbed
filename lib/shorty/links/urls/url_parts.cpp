#include "shorty/links/urls/url_parts.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

/// Removes and returns the end of `text`, from the first of `starts` on.
std::string_view take_tail(std::string_view& text, std::string_view starts) {
  // find_first_of would make a call for each character of the text.
  std::size_t first = text.size();
  for (const char start : starts) first = std::min(first, text.find(start));
  const std::string_view tail = text.substr(first);
  text.remove_suffix(tail.size());
  return tail;
}

}  // namespace

bool is_web_scheme(std::string_view scheme) {
  const std::string lower = to_lower(scheme);
  return lower == "https" || lower == "http" || lower == "ftp" || lower == "ws" || lower == "wss";
}

UrlParts split_authority(std::string_view authority) {
  UrlParts parts;
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    parts.userinfo = authority.substr(0, at + 1);
    authority.remove_prefix(at + 1);
  }
  const std::size_t colon =
      authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  parts.host = authority.substr(0, colon);
  if (colon != std::string_view::npos) parts.port = authority.substr(colon + 1);
  return parts;
}

UrlParts split_url(std::string_view url) {
  const std::string_view scheme = take_until(url, ':');
  const std::string_view fragment = take_tail(url, "#");
  const std::string_view query = take_tail(url, "?");
  const bool web = is_web_scheme(scheme);
  const std::string_view slashes = web ? "/\\" : "/";
  const std::size_t slash_count = std::min(url.find_first_not_of(slashes), url.size());
  UrlParts parts;
  parts.path = url;
  if (slash_count >= 2) {
    url.remove_prefix(web ? slash_count : 2);
    const std::string_view path = take_tail(url, slashes);
    parts = split_authority(url);
    parts.has_authority = true;
    parts.path = path;
  }
  parts.scheme = scheme;
  parts.query = query;
  parts.fragment = fragment;
  return parts;
}

int dot_segment_depth(std::string_view segment) {
  const std::string decoded = percent_decode(segment);
  return decoded == "." || decoded == ".." ? static_cast<int>(decoded.size()) : 0;
}

}  // namespace shorty
