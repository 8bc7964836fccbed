#include "shorty/links/urls/url_template.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxPlaceholders = 16;

/// The word of the `{word}` with which `text` starts; empty if it starts otherwise.
std::string_view word_in_braces(std::string_view text) {
  if (!text.starts_with('{')) return {};
  const auto* end = std::find_if_not(text.begin() + 1, text.end(),
                                     [](char c) { return is_letter(c) || is_digit(c); });
  return end != text.end() && *end == '}' ? std::string_view(text.begin() + 1, end) : "";
}

bool is_placeholder(std::string_view word) {
  return word == "path" || (word.size() == 1 && word >= "1" && word <= "9");
}

/// Also behind an encoded slash or backslash, which some servers decode first.
bool has_parent_segment(std::string_view path) {
  std::string decoded = percent_decode(path);
  std::replace(decoded.begin(), decoded.end(), '\\', '/');
  const std::vector<std::string_view> segments = split(decoded, '/');
  return std::find(segments.begin(), segments.end(), "..") != segments.end();
}

/// In a path or a fragment, where `@` and `:` mean nothing, and sites expect them as they are.
std::string encode_segment(std::string_view text) {
  return percent_encode(
      text, [](char c) { return !is_letter(c) && !is_digit(c) && !contains("-_.~@:", c); });
}

enum class Slashes { kept, encoded };

void append_filled(std::string& out, std::string_view part, std::string_view path,
                   Slashes slashes) {
  const auto append_value = [&](std::string_view value) {
    if (slashes == Slashes::encoded) {
      out += encode_component(percent_decode(value));
      return;
    }
    for (std::size_t slash = value.find('/'); slash != std::string_view::npos;
         slash = value.find('/')) {
      out += encode_segment(percent_decode(take_until(value, '/'))) + '/';
    }
    out += encode_segment(percent_decode(value));
  };
  while (!part.empty()) {
    const std::string_view word = word_in_braces(part);
    if (!is_placeholder(word)) {
      const std::string_view plain = part.substr(0, part.find('{', 1));
      out += plain;
      part.remove_prefix(plain.size());
      continue;
    }
    std::string_view value = path;
    if (word != "path") {
      std::string_view rest = path;
      for (char number = '1'; number <= word.front(); ++number) value = take_until(rest, '/');
    }
    append_value(value);
    part.remove_prefix(word.size() + 2);
  }
}

}  // namespace

void check_template(std::string_view url) {
  const auto refuse = [&](std::string_view cause) {
    fail(ErrorCode::invalid, "the template {} {}", quote(url), cause);
  };
  const UrlParts parts = split_url(url);
  const std::size_t first_allowed =
      url.size() - parts.path.size() - parts.query.size() - parts.fragment.size();
  // In `mailto:a@example.com`, the host is what follows the at sign.
  const std::size_t at_sign = parts.has_authority ? std::string_view::npos : parts.path.find('@');
  std::size_t count = 0;
  for (std::size_t at = url.find('{'); at != std::string_view::npos; at = url.find('{', at + 1)) {
    const std::string_view word = word_in_braces(url.substr(at));
    if (word.empty()) continue;
    if (!is_placeholder(word)) {
      refuse(fmt::format("has {}; the placeholders are {{path}} and {{1}} to {{9}}",
                         quote(url.substr(at, word.size() + 2))));
    }
    const std::size_t in_path = at - first_allowed;
    // Only browsers end a host at a backslash.
    const bool is_before_slash =
        parts.has_authority && in_path < std::min(parts.path.find('/'), parts.path.size());
    if (at < first_allowed || is_before_slash ||
        (in_path > at_sign && in_path < parts.path.size())) {
      refuse("has a placeholder in its host, which a visit must not choose");
    }
    if (++count > kMaxPlaceholders)
      refuse(fmt::format("has over {} placeholders", kMaxPlaceholders));
  }
  if (count == 0)
    refuse(
        "has no placeholder; write {path} for the path after the key, or {1} to {9} for its "
        "segments");
  if (has_parent_segment(parts.path)) refuse("has '..' in its path");
}

std::optional<std::string> fill_template(std::string_view url, std::string_view rest) {
  const UrlParts parts = split_url(url);
  const std::string_view path = rest.substr(1);
  const std::size_t path_at =
      url.size() - parts.path.size() - parts.query.size() - parts.fragment.size();
  std::string filled(url.substr(0, path_at));
  append_filled(filled, parts.path, path, parts.has_authority ? Slashes::kept : Slashes::encoded);
  // Without a host, an empty value between two slashes would make one of what follows.
  if (has_parent_segment(std::string_view(filled).substr(path_at)) ||
      (!parts.has_authority && split_url(filled).has_authority)) {
    return std::nullopt;
  }
  append_filled(filled, parts.query, path, Slashes::encoded);
  append_filled(filled, parts.fragment, path, Slashes::kept);
  return filled;
}

}  // namespace shorty
