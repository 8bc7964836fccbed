#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/links/urls/base_url.h"
#include "shorty/links/urls/forwarding.h"
#include "shorty/links/urls/target.h"
#include "shorty/links/urls/url_parts.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {
namespace {

bool fits_a_header(std::string_view url) {
  return std::all_of(url.begin(), url.end(), [](char c) { return c > ' ' && c <= '~'; });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const TargetRules rules;
  static const BaseUrl base("https://sho.example/s");
  std::string_view input = as_text(data, size);
  const std::string_view typed = take_until(input, '\n');
  const std::string rest = '/' + std::string(take_until(input, '?'));
  require(base.split_pasted(typed).key.size() <= typed.size(), "a key is part of what was pasted");
  const auto stored = accepted([&] { return rules.accept(typed); });
  if (!stored) return 0;
  require(fits_a_header(*stored), "a target is visible ASCII");
  require(accepted([&] { return rules.accept(*stored); }) == stored,
          "a stored target is accepted as it is");
  require(!fits_a_header(typed) || stored->ends_with(typed), "plain bytes are kept");
  require(!base.is_short_url(*stored) || to_lower(*stored).starts_with("http"),
          "a short URL is a web URL");

  const auto forwarded = forwarded_target(
      {.target = *stored, .forward_query = true, .forward_path = true}, rest, input);
  if (!forwarded) return 0;
  const UrlParts before = split_url(*stored);
  const UrlParts after = split_url(*forwarded);
  require(fits_a_header(*forwarded), "a forwarded target is visible ASCII");
  require(
      after.userinfo == before.userinfo && after.host == before.host && after.port == before.port,
      "forwarding keeps the host");
  require(after.path.starts_with(before.path) && after.query.starts_with(before.query) &&
              after.fragment == before.fragment,
          "forwarding keeps the path, query and fragment");
  return 0;
}

}  // namespace shorty::fuzz
