#include <algorithm>
#include <array>
#include <random>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/urls/forwarding.h"
#include "shorty/links/urls/url_parts.h"
#include "shorty/links/urls/url_template.h"
#include "tests/unit/support/check.h"

namespace shorty::test {
namespace {

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces,
                        unsigned most) {
  std::string text;
  for (auto size = random() % (most + 1); size > 0; --size)
    text += pieces[random() % pieces.size()];
  return text;
}

std::size_t count_of(std::string_view text, char c) {
  return static_cast<std::size_t>(std::count(text.begin(), text.end(), c));
}

}  // namespace

TEST_CASE("no path changes a template's host, adds a parameter, climbs or splits a header") {
  const std::vector<std::string> starts{"https://a.example/top/", "mailto:", "app:/",
                                        "app://a.example/top/"};
  const std::vector<std::string> template_pieces{"{path}", "{1}", "{2}", "{9}", "/", ".", "%2e",
                                                 "a",      "?",   "&b=", "#",   "{", "}"};
  const std::vector<std::string> path_pieces{
      "/",   "//",  ".",   "..", "%2e",  "%2F",    "%5c", "\\", "a",   "@",    ":", "&", "=",
      "%26", "%3F", "%23", "#",  "\r\n", "%0D%0A", "%00", "%",  "%25", "\xff", " ", ";", "{1}"};
  std::mt19937 random(1);
  int filled = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string url =
        starts[random() % starts.size()] + random_text(random, template_pieces, 6);
    if (error_of([&] { check_template(url); }) != "no error") continue;
    const std::string path = '/' + random_text(random, path_pieces, 6);
    const std::optional<std::string> target = fill_template(url, path);
    if (!target) continue;
    ++filled;
    INFO(url, " with ", path, " gives ", *target);
    const UrlParts before = split_url(url);
    const UrlParts after = split_url(*target);
    REQUIRE((after.scheme == before.scheme && after.host == before.host && after.port.empty() &&
             after.userinfo == before.userinfo));
    for (const char separator : {'?', '&', '=', '#', ';'}) {
      REQUIRE(count_of(*target, separator) == count_of(url, separator));
    }
    const std::string decoded = percent_decode(after.path);
    for (const std::string_view segment : split(decoded, '/')) REQUIRE(segment != "..");
    REQUIRE(std::all_of(target->begin(), target->end(),
                        [](char c) { return c > ' ' && c <= '~' && c != '\\'; }));
  }
  CHECK(filled > 5000);
}

TEST_CASE("a share is of the visits that reach its rule") {
  const RuleList rules({"share=30 https://a.example", "share=50 https://b.example"});
  std::array<int, 3> visits{};
  for (int i = 0; i < 100'000; ++i) ++visits.at(choose_rule(rules, {}));
  // A point is over six standard deviations here.
  CHECK(std::abs(visits[1] - 30'000) < 1000);
  CHECK(std::abs(visits[2] - 35'000) < 1000);
}

TEST_CASE("the preferred language is the first with the highest weight") {
  CHECK(preferred_language("de-AT,de;q=0.9") == "de-AT");
  CHECK(preferred_language("en;q=0.5, fr ; q=0.75,de;q=0.750") == "fr");
  CHECK(preferred_language("*, de;q=0.1") == "de");
  CHECK(preferred_language("de;q=0, en;q=x,,").empty());
}

TEST_CASE("after holds from its instant on, and before until then") {
  const RuleList rules({"after=2030-01-01T00:00:00Z https://a.example",
                        "before=2030-01-01T00:00:00Z https://b.example"});
  CHECK(choose_rule(rules, {.time = 1'893'456'000'000}) == 1);
  CHECK(choose_rule(rules, {.time = 1'893'455'999'999}) == 2);
}

}  // namespace shorty::test
