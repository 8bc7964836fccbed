#include "shorty/links/urls/paste_mistakes.h"

#include <fmt/format.h>

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

/// Whether one letter added, dropped or changed, or two swapped, makes `typed` into `word`.
bool is_one_slip_from(std::string_view typed, std::string_view word) {
  const auto same_ends = [&] {
    return !typed.empty() && !word.empty() && typed.back() == word.back();
  };
  while (!typed.empty() && !word.empty() && typed.front() == word.front()) {
    typed.remove_prefix(1);
    word.remove_prefix(1);
  }
  for (; same_ends(); word.remove_suffix(1)) typed.remove_suffix(1);
  const bool swapped =
      typed.size() == 2 && word.size() == 2 && typed[0] == word[1] && typed[1] == word[0];
  return swapped || (typed.size() <= 1 && word.size() <= 1);
}

/// A URL that is a segment or a parameter of another, as in an archive's, is no mistake.
bool holds_second_url(std::string_view target) {
  const std::size_t own_scheme_end = target.find(':');
  for (std::size_t at = target.find("://", own_scheme_end + 1); at != std::string_view::npos;
       at = target.find("://", at + 1)) {
    const std::string_view before = target.substr(0, at);
    const std::size_t scheme_size = before.ends_with("https")  ? 5
                                    : before.ends_with("http") ? 4
                                                               : 0;
    if (scheme_size == 0) continue;
    const std::string_view first = before.substr(0, at - scheme_size);
    const bool is_bare_host =
        std::count(first.begin(), first.end(), '/') == 3 && first.back() == '/';
    if (first.ends_with("%20") || is_bare_host || first == target.substr(first.size())) return true;
    const bool is_value = contains(first, '=') || contains("/?#:", first.back());
    if (!is_value && !first.ends_with("%22")) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> paste_mistake(std::string_view target) {
  const UrlParts url = split_url(target);
  if (!is_web_scheme(url.scheme)) return std::nullopt;
  const auto warning = [&](std::string_view cause) {
    return fmt::format("{} {}", quote(target), cause);
  };
  if (is_web_scheme(url.host) && url.port.empty()) return warning("has its scheme twice");
  if (holds_second_url(target)) return warning("looks like two URLs in one");
  for (const std::string_view placeholder : {"{path}", "{1}", "{{.Path}}", "%s"}) {
    if (!contains(target, placeholder)) continue;
    return warning(
        fmt::format("keeps {} as it is; only a template is filled in", quote(placeholder)));
  }
  if (url.host.starts_with('[')) return std::nullopt;
  const auto* stray = std::find_if(url.host.begin(), url.host.end(), [](char c) {
    return !is_letter(c) && !is_digit(c) && !contains("-._%", c);
  });
  if (stray != url.host.end()) {
    return warning(fmt::format("has {} in its host{}", quote({stray, 1}),
                               *stray == ',' ? ", where a dot may belong" : ""));
  }
  if (url.host.starts_with('.') || contains(url.host, "..")) {
    return warning("has a dot too many in its host");
  }
  return std::nullopt;
}

std::optional<std::string> mistyped_web_url(std::string_view typed) {
  const std::size_t slashes = typed.find("//");
  if (slashes == std::string_view::npos) return std::nullopt;
  std::string scheme = to_lower(typed.substr(0, slashes));
  if (scheme.ends_with(':') || scheme.ends_with(';')) scheme.pop_back();
  const bool plain = scheme.ends_with('p') && is_one_slip_from(scheme, "http");
  if (!plain && !is_one_slip_from(scheme, "https") && !is_one_slip_from(scheme, "http")) {
    return std::nullopt;
  }
  return fmt::format("{}:{}", plain ? "http" : "https", typed.substr(slashes));
}

}  // namespace shorty
