#include "shorty/ids/decoding/site_urls.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::array<std::string_view, 4> kShortcodeMarkers{"/p/", "/reel/", "/reels/", "/tv/"};

/// Leaves the path in `url`. JSON may have put a backslash before each slash.
std::string take_host(std::string_view& url) {
  if (const std::size_t slash = url.find_first_of("/\\");
      slash != kNowhere && url.substr(0, slash).ends_with(':')) {
    url.remove_prefix(std::min(url.find_first_not_of("/\\", slash), url.size()));
  }
  std::string_view host = url.substr(0, url.find_first_of("/\\?#"));
  url.remove_prefix(host.size());
  host.remove_prefix(host.rfind('@') + 1);
  host = take_until(host, ':');
  if (host.ends_with('.')) host.remove_suffix(1);
  return to_lower(host);
}

bool is_within(std::string_view host, std::string_view site) {
  return host.ends_with(site) &&
         (host.size() == site.size() || host[host.size() - site.size() - 1] == '.');
}

std::string_view segment_after(std::string_view url, std::string_view marker) {
  const std::size_t at = url.find(marker);
  if (at == kNowhere) return {};
  url.remove_prefix(at + marker.size());
  return take_until(url, '/');
}

/// The last run of 17 or more digits, as in `/posts/dana_a-title-activity-ID-x1Yz`.
std::string_view last_long_number(std::string_view path) {
  constexpr std::string_view kDigits = "0123456789";
  for (std::size_t end = path.find_last_of(kDigits); end != kNowhere;
       end = path.find_last_of(kDigits)) {
    const std::size_t start = path.find_last_not_of(kDigits, end) + 1;
    if (end + 1 - start >= 17) return path.substr(start, end + 1 - start);
    path = path.substr(0, start);
  }
  return {};
}

}  // namespace

LayoutHint hint_of_url(std::string_view url) {
  const std::string host = take_host(url);
  for (const Layout& layout : all_layouts()) {
    for (const std::string_view site : layout.hosts) {
      if (is_within(host, site)) return {&layout};
    }
  }
  // Anyone can run Mastodon, so its servers are known by their names and paths.
  if (host.starts_with("mastodon.") || host.starts_with("mstdn.") || contains(url, "/@") ||
      contains(url, "/statuses/")) {
    return {.layout = find_layout("mastodon"), .is_guess = true};
  }
  return {};
}

bool leads_to_shortcode(std::string_view path) {
  return std::any_of(kShortcodeMarkers.begin(), kShortcodeMarkers.end(),
                     [&](std::string_view marker) { return path.ends_with(marker); });
}

std::string_view id_in_url(std::string_view url, const LayoutHint& hint) {
  url = url.substr(0, url.find_first_of("?#"));
  // A post's picture is at .../status/ID/photo/1, which ends in a number that is no ID.
  for (const std::string_view marker : {"/status/", "/statuses/"}) {
    if (const std::string_view id = segment_after(url, marker); is_digits(id)) return id;
  }
  if (hint.layout != nullptr && hint.layout->name == "instagram") {
    // That of a private post goes on for this many characters more.
    constexpr std::size_t kPrivateTail = 28;
    for (const std::string_view marker : kShortcodeMarkers) {
      const std::string_view code = segment_after(url, marker);
      if (code.size() > kPrivateTail) return code.substr(0, code.size() - kPrivateTail);
      if (!code.empty()) return code;
    }
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  const std::string_view last = url.substr(url.rfind('/') + 1);
  if (hint.layout == nullptr || hint.is_guess || is_digits(last)) return last;
  const std::string_view number = last_long_number(url);
  return number.empty() ? last : number;
}

LayoutHint hint_of_markup(std::string_view before) {
  const std::size_t open = before.rfind('<');
  const std::string_view tag = open == kNowhere ? "" : before.substr(open + 1);
  const bool is_emoji =
      (tag.starts_with(':') || tag.starts_with("a:")) && tag.size() > 2 && tag.ends_with(':');
  if (tag == "@" || tag == "@!" || tag == "@&" || tag == "#" || is_emoji)
    return {find_layout("discord")};
  if (before.ends_with(':') && contains(before, "urn:li:")) return {find_layout("linkedin")};
  return {};
}

}  // namespace shorty
