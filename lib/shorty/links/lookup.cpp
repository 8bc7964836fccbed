#include "shorty/links/lookup.h"

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

bool can_be_key(std::string_view text) {
  return !text.empty() && is_utf8(text) && !contains(text, '\0');
}

std::optional<Link> find_in_any_case(LinkTable& links, std::string_view key) {
  if (!can_be_key(key)) return std::nullopt;
  const auto aliases = links.aliases_like(key);
  return aliases.empty() ? std::nullopt : links.by_id(aliases.front().link_id);
}

}  // namespace

std::string_view without_trailing_punctuation(std::string_view text) {
  return text.substr(0, text.find_last_not_of("/.,;:!)]>\"'") + 1);
}

std::optional<Link> find_exactly(LinkTable& links, std::string_view key) {
  if (!can_be_key(key)) return std::nullopt;
  std::optional<Link> link = links.by_key(key);
  return link || is_ascii(key) ? link : links.by_key(to_nfc(key));
}

std::optional<Link> find_forgivingly(LinkTable& links, std::string_view key) {
  const std::string_view bare = without_trailing_punctuation(key);
  std::optional<Link> link = find_exactly(links, key);
  if (!link && bare != key) link = find_exactly(links, bare);
  if (!link) link = find_in_any_case(links, key);
  if (!link && bare != key) link = find_in_any_case(links, bare);
  return link;
}

}  // namespace shorty
