#include "shorty/stats/visitor.h"

#include <algorithm>
#include <array>

#include "shorty/base/net/ip_address.h"
#include "shorty/base/string_map.h"
#include "shorty/base/text/text.h"
#include "shorty/links/rules/rule.h"
#include "shorty/links/urls/url_parts.h"
#include "shorty/stats/bot_signs.h"

namespace shorty {
namespace {

struct Sign {
  std::string_view word;
  std::string_view name;
};

// Most agents also claim to be those after them, so the earliest match wins.
constexpr std::array<Sign, 20> kBrowsers{{
    {"edg", "Edge"},
    {"edge", "Edge"},
    {"edga", "Edge"},
    {"edgios", "Edge"},
    {"opr", "Opera"},
    {"opera", "Opera"},
    {"vivaldi", "Vivaldi"},
    {"yabrowser", "Yandex"},
    {"samsungbrowser", "Samsung Internet"},
    {"firefox", "Firefox"},
    {"fxios", "Firefox"},
    {"crios", "Chrome"},
    {"chrome", "Chrome"},
    {"chromium", "Chrome"},
    {"headlesschrome", "Chrome"},
    {"safari", "Safari"},
    {"msie", "Internet Explorer"},
    {"trident", "Internet Explorer"},
    {"curl", "curl"},
    {"wget", "Wget"},
}};

static_assert(std::all_of(kBrowsers.begin(), kBrowsers.end(),
                          [](const Sign& sign) {
                            return std::find(kBrowserNames.begin(), kBrowserNames.end(),
                                             sign.name) != kBrowserNames.end();
                          }),
              "rules must know every browser's name");

constexpr std::array<Sign, 8> kSystems{{
    {"windows", "Windows"},
    {"android", "Android"},
    {"iphone", "iOS"},
    {"ipad", "iOS"},
    {"ipod", "iOS"},
    {"cros", "ChromeOS"},
    {"macintosh", "macOS"},
    {"linux", "Linux"},
}};

// Words of phones, televisions and their apps that may name no system.
constexpr std::array<std::string_view, 11> kHandhelds{"android", "iphone", "ipad", "ipod",
                                                      "ios",     "mobile", "midp", "cfnetwork",
                                                      "smarttv", "hbbtv",  "roku"};

struct Meaning {
  std::size_t browser = kBrowsers.size();
  std::size_t system = kSystems.size();
  bool is_handheld = false;
  bool is_bot = false;
};

const StringMap<Meaning>& meanings() {
  static const StringMap<Meaning> table = [] {
    StringMap<Meaning> words;
    for (std::size_t i = 0; i < kBrowsers.size(); ++i)
      words[std::string(kBrowsers.at(i).word)].browser = i;
    for (std::size_t i = 0; i < kSystems.size(); ++i)
      words[std::string(kSystems.at(i).word)].system = i;
    for (const std::string_view word : kHandhelds) words[std::string(word)].is_handheld = true;
    for (const std::string_view word : bot_names()) words[std::string(word)].is_bot = true;
    words["cubot"] = {};  // A make of phone.
    return words;
  }();
  return table;
}

Meaning meaning_of(std::string_view word) {
  if (const auto found = meanings().find(word); found != meanings().end()) return found->second;
  return {.is_bot = has_bot_ending(word)};
}

constexpr std::size_t kBytesRead = 400;
constexpr Visitor kBot{.is_bot = true, .browser = {}, .system = {}};

Visitor read_agent(std::string_view user_agent) {
  std::array<char, kBytesRead + 1> lower{};
  std::transform(user_agent.begin(), user_agent.end(), lower.begin(),
                 [](char c) { return to_lower(c); });
  const std::string_view text(lower.data(), user_agent.size() + 1);
  Meaning best;
  for (std::size_t start = 0, end = 0; end < text.size(); ++end) {
    if (text[end] >= 'a' && text[end] <= 'z') continue;
    if (end - start >= 3) {
      const Meaning meaning = meaning_of(text.substr(start, end - start));
      if (meaning.is_bot) return kBot;
      best.browser = std::min(best.browser, meaning.browser);
      best.system = std::min(best.system, meaning.system);
      best.is_handheld |= meaning.is_handheld;
    }
    start = end + 1;
  }
  const Platform platform = best.is_handheld                ? Platform::handheld
                            : best.system < kSystems.size() ? Platform::desktop
                                                            : Platform::none;
  if (has_bot_habits(text.substr(0, user_agent.size()), platform)) return kBot;
  return {.is_bot = false,
          .browser = best.browser < kBrowsers.size() ? kBrowsers.at(best.browser).name : "Other",
          .system = best.system < kSystems.size() ? kSystems.at(best.system).name : "Other"};
}

}  // namespace

Visitor classify_visitor(std::string_view user_agent) {
  // Browsers have frozen their agents, so a few dozen make up most visits.
  struct Known {
    std::string agent;
    Visitor visitor = read_agent({});
  };
  thread_local std::array<Known, 128> recent;
  user_agent = user_agent.substr(0, kBytesRead);
  Known& known = recent.at(StringHash()(user_agent) % recent.size());
  if (known.agent != user_agent) known = {std::string(user_agent), read_agent(user_agent)};
  return known.visitor;
}

std::string referrer_host(std::string_view referer) {
  constexpr std::size_t kMaxHostBytes = 100;
  const std::size_t slashes = referer.find("://");
  if (slashes == std::string_view::npos) return {};
  referer.remove_prefix(slashes + 3);
  const std::string_view host =
      split_authority(referer.substr(0, referer.find_first_of("/?#"))).host;
  if (host.starts_with('[') && host.ends_with(']')) {
    const auto address = IpAddress::parse(host.substr(1, host.size() - 2));
    if (!address) return {};
    return address->v4() ? address->to_string() : '[' + address->to_string() + ']';
  }
  const bool plausible =
      host.size() <= kMaxHostBytes && std::all_of(host.begin(), host.end(), [](char c) {
        return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_';
      });
  return plausible ? to_lower(host) : std::string();
}

}  // namespace shorty
