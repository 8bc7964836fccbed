#include "shorty/links/fields/field_checks.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxTitleBytes = 1024;
constexpr std::size_t kMaxPasswordBytes = 1024;
constexpr std::size_t kMaxTags = 32;
constexpr std::size_t kMaxTagBytes = 64;

void check_text(std::string_view what, std::string_view text, std::size_t max_bytes) {
  if (text.size() > max_bytes) {
    fail(ErrorCode::invalid, "{} has {} bytes, over the limit of {}", what, text.size(), max_bytes);
  }
  if (!is_utf8(text) || contains(text, '\0'))
    fail(ErrorCode::invalid, "{} is not UTF-8 text", what);
}

}  // namespace

std::string accept_title(std::string_view title) {
  check_text("the title", title, kMaxTitleBytes);
  return std::string(title);
}

std::string clipped_title(std::string_view title) {
  std::size_t size = 0;
  for (std::string_view rest = title; !rest.empty(); size = title.size() - rest.size()) {
    take_code_point(rest);
    if (title.size() - rest.size() > kMaxTitleBytes) break;
  }
  return std::string(title.substr(0, size));
}

std::vector<std::string> accept_tags(const std::vector<std::string>& tags) {
  std::vector<std::string> accepted;
  for (const std::string& typed : tags) {
    const std::string_view tag = trim(typed);
    check_text("the tag " + quote(tag), tag, kMaxTagBytes);
    if (tag.empty() || has_control(tag)) {
      fail(ErrorCode::invalid, "the tag {} is empty or has a control character", quote(tag));
    }
    if (std::find(accepted.begin(), accepted.end(), tag) == accepted.end())
      accepted.emplace_back(tag);
    if (accepted.size() > kMaxTags) {
      fail(ErrorCode::invalid, "{} tags are over the limit of {}", tags.size(), kMaxTags);
    }
  }
  return accepted;
}

std::int64_t accept_redirect_status(std::int64_t status) {
  if (status != 301 && status != 302 && status != 307 && status != 308) {
    fail(ErrorCode::invalid, "the redirect status must be 301, 302, 307 or 308, not {}", status);
  }
  return status;
}

std::int64_t accept_visit_limit(std::int64_t limit) {
  if (limit < 1) fail(ErrorCode::invalid, "the visit limit must be at least 1");
  return limit;
}

std::string accept_password(std::string_view password) {
  for_field("password", [&] { check_text("the password", password, kMaxPasswordBytes); });
  return password.empty() ? "" : hash_password(password);
}

}  // namespace shorty
