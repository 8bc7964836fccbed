#include "shorty/stats/visitor.h"

#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("agents are named by their most specific claim") {
  const std::string blink = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36";
  const std::initializer_list<std::pair<std::string, const char*>> cases{
      {"Mozilla/5.0 (Windows NT 10.0; Win64; x64) " + blink + " Edg/126.0", "Edge on Windows"},
      {"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) " + blink, "Chrome on macOS"},
      {"Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) " + blink, "Chrome on ChromeOS"},
      {"Mozilla/5.0 (Linux; Android 10; CUBOT X30) " + blink, "Chrome on Android"},
      {"Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) FxiOS/127.0 Safari/605.1", "Firefox on iOS"},
      {"curl/7.88.1", "curl on Other"},
      {"", "Other on Other"},
      {"Mozilla/5.0 (compatible; Googlebot/2.1) " + blink, "bot"},
      {"Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)", "bot"},
      {"Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5", "bot"},
      {"facebookexternalhit/1.1", "bot"},
      {"WhatsApp/2.23.20.0", "bot"},
      {"TelegramBot (like TwitterBot)", "bot"},
      {"http.rb/5.1.1 (Mastodon/4.2.0; +https://social.example/)", "bot"},
  };
  for (const auto& [agent, expected] : cases) {
    const Visitor visitor = classify_visitor(agent);
    CHECK((visitor.is_bot ? "bot" : fmt::format("{} on {}", visitor.browser, visitor.system)) ==
          expected);
  }
}

TEST_CASE("only a plausible host is kept of a referrer") {
  CHECK(referrer_host("https://user:secret@News.Example:8443/a?b") == "news.example");
  CHECK(referrer_host("android-app://com.slack/") == "com.slack");
  CHECK(referrer_host("https://<script>/").empty());
  CHECK(referrer_host("https://" + std::string(101, 'a')).empty());
  CHECK(referrer_host("http://[2001:DB8:0::1]:8080/a") == "[2001:db8::1]");
  CHECK(referrer_host("http://[::ffff:192.0.2.1]/") == "192.0.2.1");
  CHECK(referrer_host("http://[<b>]/").empty());
  CHECK(referrer_host("http://[::1/").empty());
  CHECK(referrer_host("nonsense").empty());
}

}  // namespace shorty::test
