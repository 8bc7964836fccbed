#pragma once

#include <string_view>

namespace shorty {

/// A URL cut where a browser cuts it. Nothing is checked or decoded, and each part is a view of
/// the original.
struct UrlParts {
  std::string_view scheme;
  /// Whether two slashes follow the scheme, as in `https://` and unlike `mailto:`.
  bool has_authority = false;
  std::string_view userinfo;
  std::string_view host;
  std::string_view port;
  std::string_view path;
  /// These two keep their leading `?` and `#`.
  std::string_view query;
  std::string_view fragment;
};

/// `url` must start with a scheme and a colon.
UrlParts split_url(std::string_view url);

/// Cuts `host` or `host:port`, where an IPv6 host is in brackets.
UrlParts split_authority(std::string_view authority);

/// A scheme whose hosts browsers parse, and in which they read `\` as `/`.
bool is_web_scheme(std::string_view scheme);

/// 1 for `.` and 2 for `..`, also when percent-encoded; otherwise 0.
int dot_segment_depth(std::string_view segment);

}  // namespace shorty
