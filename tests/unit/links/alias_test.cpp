#include "shorty/links/keys/alias.h"

#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("aliases in any script, and emoji sequences, are kept") {
  for (const char* alias : {"a", "Docs_v1.2~x-", "日本語", "हिन्दी", "٣", "🎉", "👍🏽", "🇨🇭",
                            "❤\ufe0f", "👩\u200d💻", "1\ufe0f\u20e3", "apis", "rome/api"}) {
    CHECK(accept_alias(alias) == alias);
  }
  CHECK(accept_alias("e\u0301") == "\u00e9");
}

TEST_CASE("the alias limit counts characters, not bytes") {
  std::string alias;
  for (int i = 0; i < 100; ++i) alias += "é";
  CHECK(accept_alias(alias) == alias);
  check_fails(ErrorCode::invalid, "limit of 100", [&] { accept_alias(alias + "a"); });
}

TEST_CASE("a bad alias is refused, never mended") {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"", "empty"},
      {" a", "U+0020"},
      {"a/", "'/'"},
      {"a//b", "two in a row"},
      {"a/../b", "a segment"},
      {"api/b", "reserved"},
      {"a/b/c/d/e/f/g/h/i", "limit of 8"},
      {"a+", "'+'"},
      {"a%20", "'%'"},
      {"a#", "'#'"},
      {"-a", "start"},
      {".a", "start"},
      {"a.", "end"},
      {"a\u200bb", "U+200B"},
      {"a\u200db", "U+200D"},
      {"\u3164", "U+3164"},
      {"\xff", "UTF-8"},
      {"R", "reserved"},
      {"Robots.TXT", "reserved"},
      {"yourls-api.php", "reserved"},
  };
  for (const auto& entry : cases) {
    check_fails(ErrorCode::invalid, entry.second, [&] { accept_alias(entry.first); });
  }
}

}  // namespace shorty::test
