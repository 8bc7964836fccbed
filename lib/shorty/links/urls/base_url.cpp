#include "shorty/links/urls/base_url.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/keys/alias.h"
#include "shorty/links/urls/host.h"
#include "shorty/links/urls/target.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

bool is_http(const UrlParts& url) {
  return equal_ignoring_case(url.scheme, "http") || equal_ignoring_case(url.scheme, "https");
}

/// Empty for the scheme's own port.
std::string unusual_port(const UrlParts& url) {
  const std::uint64_t usual = equal_ignoring_case(url.scheme, "https") ? 443 : 80;
  const std::uint64_t port = parse_unsigned(url.port).value_or(usual);
  return port == usual ? "" : std::to_string(port);
}

/// The path that a browser sends.
std::string without_dot_segments(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  std::vector<std::string> kept;
  for (const std::string_view segment : split(path, '/')) {
    const int depth = dot_segment_depth(segment);
    if (depth == 0) kept.emplace_back(segment);
    if (depth == 2 && kept.size() > 1) kept.pop_back();
  }
  return join(kept, "/");
}

}  // namespace

ShortPath split_short_path(std::string_view path, std::string_view query) {
  if (path.starts_with("/r/") && path.size() > 3) path.remove_prefix(2);
  if (path.starts_with('/')) path.remove_prefix(1);
  const std::string_view key = path.substr(0, path.find('/'));
  return {percent_decode(key), path.substr(key.size()), query};
}

BaseUrl::BaseUrl(std::string_view text, std::string_view what) {
  try {
    if (contains(text, "://")) text_ = TargetRules().accept(text);
  } catch (const Error& error) {
    fail(ErrorCode::invalid, "{} is not usable: {}", what, error.what());
  }
  while (text_.ends_with('/')) text_.pop_back();
  const UrlParts url = split_url(text_);
  if (!url.userinfo.empty()) fail(ErrorCode::invalid, "{} must not hold a user or password", what);
  if (!is_http(url) || !url.query.empty() || !url.fragment.empty()) {
    fail(ErrorCode::invalid, "{} must be like https://sho.example or http://host:8080/path, not {}",
         what, quote(text));
  }
  path_ = url.path;
  host_ = browser_host(url.host).value_or("");
  port_ = unusual_port(url);
  origin_ = to_lower(url.scheme) + "://" + host_ + (port_.empty() ? "" : ":" + port_);
  if (host_.ends_with('.')) host_.pop_back();
}

bool BaseUrl::is_loopback() const { return is_loopback_host(host_); }

std::string BaseUrl::short_url(std::string_view key) const {
  return text_ + '/' + percent_encode(key, [](char c) {
           return is_ascii(c) && (c <= ' ' || contains("\"#%<>?[\\]^`{|}", c));
         });
}

bool BaseUrl::holds_path(std::string_view path) const {
  return path.starts_with(path_) && (path.size() == path_.size() || path[path_.size()] == '/');
}

std::string_view BaseUrl::strip_path(std::string_view path) const {
  if (holds_path(path)) path.remove_prefix(path_.size());
  return path.empty() ? "/" : path;
}

ShortPath BaseUrl::split_pasted(std::string_view text) const {
  const std::size_t scheme_end = text.find("://");
  const std::string_view first = text.substr(0, text.find('/'));
  if (scheme_end != std::string_view::npos) {
    text.remove_prefix(scheme_end + 3);
  } else if (!contains(text, '/') || plain_host(split_authority(first).host) != host_) {
    // A key, perhaps with what followed it; or a path.
    const std::string_view path = take_until(text, '?');
    return split_short_path(path.starts_with('/') ? strip_path(path) : path, text);
  }
  text = text.substr(std::min(text.find_first_of("/?#"), text.size()));
  text = text.substr(0, text.find('#'));
  const std::string_view path = take_until(text, '?');
  return split_short_path(strip_path(path), text);
}

bool BaseUrl::is_short_url(std::string_view target) const {
  const UrlParts url = split_url(target);
  if (!is_http(url) || unusual_port(url) != port_) return false;
  const std::string host = plain_host(url.host);
  if (host != host_ && !(is_loopback() && is_loopback_host(host))) return false;
  const std::string path = without_dot_segments(std::string(url.path));
  if (!holds_path(path)) return false;
  const std::string_view route = strip_path(path);
  const std::string key = split_short_path(route, {}).key;
  return !key.empty() && key != "-" && (!is_reserved_name(key) || route.starts_with("/r/"));
}

}  // namespace shorty
