#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/service/links/link_operations.h"

namespace shorty {

class Operations;

/// One place where a text had a URL to shorten.
struct RewrittenUrl {
  std::int64_t line = 0;
  std::string target;
  std::string short_url;
  /// In place of the short URL: the name of an error's code, and its message.
  std::string code;
  std::string detail;
};
Members members_of(RewrittenUrl& url);

struct RewrittenText {
  std::string text;
  std::vector<RewrittenUrl> urls;
};
Members members_of(RewrittenText& text);

/// Shortens the URLs in a text, and leaves all else as it is. It reuses the caller's links and
/// skips short URLs, so a second run gives the same text.
struct RewriteText {
  using Reply = RewrittenText;
  std::string text;
  /// Only the URLs of more characters than this.
  std::int64_t longer_than = 0;
  std::vector<std::string> tags;
  std::string domain;
};
Members members_of(RewriteText& request);

/// It takes only so many URLs, since a rate limit counts it as one call.
RewrittenText perform(Session& session, const RewriteText& request);

/// The same for any number of them, through creates of its own.
RewrittenText rewrite_text(Operations& operations, const RewriteText& request);

}  // namespace shorty
