#include "shorty/stats/bot_signs.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

using Words = std::span<const std::string_view>;

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    // Previews in chats and social networks
    "facebookexternalhit", "facebookcatalog", "externalagent", "externalfetcher", "whatsapp",
    "embedly", "iframely", "imgproxy", "vkshare", "mastodon", "pleroma", "misskey", "cardyb",
    "snippet", "synapse", "scrap",
    // Mail filters and image proxies
    "barracuda", "proofpoint", "mimecast", "fastmailua", "googleimageproxy", "yahoomailproxy",
    // Search engines and archives
    "slurp", "archiver", "googleother", "inspectiontool", "pagerenderer", "mediapartners",
    // Monitors and security scanners
    "lighthouse", "statuscake", "ptst", "gtmetrix", "nikto", "openvas", "zgrab", "whatweb"});

constexpr auto kEndings = std::to_array<std::string_view>({
    "bot", "bots", "crawl", "crawler", "spider", "preview"});

// No browser on a desktop mentions these. The names of phones and their apps might.
constexpr auto kJobs = std::to_array<std::string_view>({
    "scan", "monitor", "uptime", "synthetic", "pingdom", "checker", "validat", "favicon", "finder",
    "fetcher", "scrape", "screenshot", "google-"});

// Toolbars and desktop programs use these too, so they count only where no system is named.
constexpr auto kLooserJobs = std::to_array<std::string_view>({
    "search", "index", "crawl", "archiv", "harvest", "seo", "feed", "rss", "news", "check", "audit",
    "verif", "inspect", "analy", "probe", "survey", "parser", "extract", "webhook", "unfurl",
    "google", "yahoo"});

// HTTP libraries that give their home page, or say "compatible", whoever calls them.
constexpr auto kLibraries = std::to_array<std::string_view>({
    "node-fetch/", "sindresorhus/got", "typhoeus", "mechanize/", "winhttp", "indy library",
    "google-http-", "google-api-"});

// Browsers that say "compatible".
constexpr auto kOldBrowsers = std::to_array<std::string_view>({
    "msie", "konqueror", "netfront", "opera", "icab", "midp", "brew", "browser"});

constexpr auto kDomainEndings = std::to_array<std::string_view>({
    ".com", ".net", ".org", ".io", ".ai"});
// clang-format on

bool has_any(std::string_view agent, Words parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return contains(agent, part); });
}

/// As in `name/1.0`, which is how scripts introduce themselves.
bool is_bare_product(std::string_view agent) {
  if (agent.find_first_of(" (;") != std::string_view::npos) return false;
  take_until(agent, '/');
  if (agent.starts_with('v')) agent.remove_prefix(1);
  return !agent.empty() && is_digit(agent.front());
}

bool has_mail_address(std::string_view agent) {
  const std::size_t at = agent.find('@');
  if (at == std::string_view::npos) return false;
  std::string_view host = agent.substr(at + 1, agent.find_first_of(" ;)", at) - at - 1);
  take_until(host, '.');
  return !host.empty() && is_letter(host.back());
}

/// Not `.NET CLR`, and not the middle of an app's name, such as `br.com.bank`.
bool has_domain(std::string_view agent) {
  return std::any_of(kDomainEndings.begin(), kDomainEndings.end(), [&](std::string_view ending) {
    const std::size_t start = agent.find(ending);
    if (start == 0 || start == std::string_view::npos) return false;
    const std::size_t end = start + ending.size();
    return (is_letter(agent[start - 1]) || is_digit(agent[start - 1])) &&
           (end == agent.size() || contains(" /;),", agent[end]));
  });
}

bool is_only_compatible(std::string_view agent, Platform platform) {
  const std::size_t claim = agent.find("compatible");
  if (claim == std::string_view::npos) return false;
  // A bot that copies a whole browser's agent adds its own claim after the engine's name.
  const bool follows_engine = agent.find("gecko") < claim;
  return (platform == Platform::none || follows_engine) &&
         !has_any(agent.substr(claim), kOldBrowsers);
}

bool seems_automatic(std::string_view agent, Platform platform) {
  if (contains(agent, "://") || has_mail_address(agent) || is_only_compatible(agent, platform))
    return true;
  if (platform == Platform::handheld) return false;
  if (platform == Platform::desktop) return has_any(agent, kJobs) || has_domain(agent);
  if (is_bare_product(agent)) return false;
  return has_any(agent, kJobs) || has_any(agent, kLooserJobs) || has_domain(agent) ||
         contains(agent, "www.");
}

}  // namespace

Words bot_names() { return kNames; }

bool has_bot_ending(std::string_view word) {
  return std::any_of(kEndings.begin(), kEndings.end(),
                     [&](std::string_view ending) { return word.ends_with(ending); });
}

bool has_bot_habits(std::string_view agent, Platform platform) {
  return seems_automatic(agent, platform) && !has_any(agent, kLibraries);
}

}  // namespace shorty
