#include "shorty/links/keys/alias.h"

#include <algorithm>
#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxCharacters = 100;
constexpr char32_t kZeroWidthJoiner = 0x200D;
constexpr char32_t kEmojiStyle = 0xFE0F;

/// The invisible code points that emoji sequences are built with.
bool continues_emoji(char32_t previous, char32_t c) {
  const auto is_flag_tag = [](char32_t tag) { return tag >= 0xE0020 && tag <= 0xE007F; };
  if (c == kEmojiStyle) return is_emoji(previous) || (previous >= '0' && previous <= '9');
  if (c == kZeroWidthJoiner) return is_emoji(previous) || previous == kEmojiStyle;
  return is_flag_tag(c) && (is_emoji(previous) || is_flag_tag(previous));
}

bool is_allowed(char32_t previous, char32_t c) {
  return c == '/' || c == '-' || c == '_' || c == '.' || c == '~' || is_word_character(c) ||
         is_emoji(c) || continues_emoji(previous, c);
}

void check_segments(const std::string& alias) {
  const std::vector<std::string_view> segments = split(alias, '/');
  if (segments.size() > kMaxKeySegments) {
    fail(ErrorCode::invalid, "the alias {} has {} segments, over the limit of {}", quote(alias),
         segments.size(), kMaxKeySegments);
  }
  for (const std::string_view segment : segments) {
    if (segment.empty()) {
      fail(ErrorCode::invalid, "the alias {} must not start or end with '/', or have two in a row",
           quote(alias));
    }
    if (segment.starts_with('-') || segment.starts_with('.') || segment.ends_with('.')) {
      fail(ErrorCode::invalid, "{}the alias {} must not start with '-' or '.', or end with '.'",
           segments.size() > 1 ? "a segment of " : "", quote(alias));
    }
  }
  if (is_reserved_name(segments.front())) {
    fail(ErrorCode::invalid, "the alias {} is reserved for shorty's own routes", quote(alias));
  }
}

}  // namespace

bool is_reserved_name(std::string_view name) {
  constexpr std::array<std::string_view, 9> kReserved{
      "r",       "api",        "create",      "healthz",       "readyz",
      "metrics", "robots.txt", "favicon.ico", "yourls-api.php"};
  return std::any_of(kReserved.begin(), kReserved.end(), [&](std::string_view reserved) {
    return equal_ignoring_case(name, reserved);
  });
}

std::string accept_alias(std::string_view typed) {
  if (typed.empty()) fail(ErrorCode::invalid, "the alias is empty");
  if (!is_utf8(typed)) fail(ErrorCode::invalid, "the alias {} is not UTF-8", quote(typed));
  std::string alias = to_nfc(typed);
  std::size_t length = 0;
  char32_t previous = 0;
  for (std::string_view rest = alias; !rest.empty(); ++length) {
    const std::string_view from_here = rest;
    const char32_t c = take_code_point(rest);
    if (!is_allowed(previous, c)) {
      fail(ErrorCode::invalid,
           "the alias {} has {} (U+{:04X}); use letters, digits, emoji and -_.~/", quote(alias),
           quote(from_here.substr(0, from_here.size() - rest.size())),
           static_cast<std::uint32_t>(c));
    }
    previous = c;
  }
  if (length > kMaxCharacters) {
    fail(ErrorCode::invalid, "the alias has {} characters, over the limit of {}", length,
         kMaxCharacters);
  }
  check_segments(alias);
  return alias;
}

}  // namespace shorty
