#include "shorty/links/urls/target.h"

#include "shorty/links/urls/base_url.h"
#include "shorty/links/urls/forwarding.h"
#include "tests/unit/support/check.h"

namespace shorty::test {

TEST_CASE("a target keeps its bytes") {
  for (const char* url :
       {"https://example.com/a%20b", "https://example.com/c%2B%2B.png?k=a%2fb",
        "https://example.com/?a+b", "https://example.com/?flag#top",
        "https://example.com?r=MixedCase", "https://example.com/?a[]=1&a[]=2",
        "http://[2001:db8::1]:8080/", "https://example.com/wiki/C_(language)",
        "https://example.com/100%", "http://intranet/wiki",
        "mailto:a@example.com?subject=Hi%20there", "tel:+15555550100", "ftp://example.com/f",
        "magnet:?xt=urn:btih:0123456789abcdef0123456789abcdef01234567",
        "HTTP://User:P@ss@Example.COM:080/a/../B", "https://a%C2%ADb/", "sms:5555550100",
        "http://0x7f.1/"}) {
    CHECK(TargetRules().accept(url) == url);
  }
}

TEST_CASE("a target is changed only as far as a browser needs") {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"  https://example.com/x ", "https://example.com/x"},
      {"example.com/x", "https://example.com/x"},
      {"example.com:8443/x", "https://example.com:8443/x"},
      {"https://bücher.example/", "https://xn--bcher-kva.example/"},
      {"https://example.com/Zürich?q=a b", "https://example.com/Z%C3%BCrich?q=a%20b"},
      {"localhost:3000", "https://localhost:3000"},
      {"localhost", "https://localhost"},
      {"intranet:8080/x", "https://intranet:8080/x"},
      {"//example.com/x", "https://example.com/x"},
      {"192.0.2.1/x", "https://192.0.2.1/x"},
      {"[::1]:8443", "https://[::1]:8443"},
      {"example.com/?to=http://a", "https://example.com/?to=http://a"},
      {"https://é@faß.example:1/é", "https://%C3%A9@xn--fa-hia.example:1/%C3%A9"},
      {"\u00a0https://example.com\n", "https://example.com"},
  };
  for (const auto& [typed, stored] : cases) CHECK(TargetRules().accept(typed) == stored);
}

TEST_CASE("what is no address, or is dangerous, is refused") {
  for (const std::string_view typed : {"",
                                       "not a url",
                                       "hello",
                                       "https://",
                                       "https://exa mple.com/",
                                       "https://example.com:99999/",
                                       "javascript:alert(1)",
                                       " JavaScript:alert(1)",
                                       "data:text/html,x",
                                       "file:///etc/hosts",
                                       "https://example.com/a\r\nSet-Cookie: x=1",
                                       "=1+1",
                                       "https:example.com",
                                       "https:/example.com",
                                       "mailto:",
                                       "a@example.com",
                                       "1.5",
                                       "12:30",
                                       "./file",
                                       "/path",
                                       "javascript:1",
                                       "vbscript:x",
                                       "blob:https://example.com/1",
                                       "http://1.2.3.256/",
                                       "http://[::1/",
                                       "http://a^b/",
                                       "https://example.com/\xc2\x9b",
                                       "https://example.com/\xff"}) {
    INFO(typed);
    check_fails(ErrorCode::invalid, "", [&] { static_cast<void>(TargetRules().accept(typed)); });
  }
}

TEST_CASE("the length limit holds after encoding") {
  const std::string longest = "https://example.com/" + std::string(kMaxTargetBytes - 20, 'a');
  CHECK(TargetRules().accept(longest) == longest);
  check_fails(ErrorCode::invalid, "32768", [&] {
    static_cast<void>(TargetRules().accept(longest.substr(0, longest.size() - 2) + "é"));
  });
}

TEST_CASE("more schemes can be allowed, but not all") {
  CHECK(TargetRules({"Slack"}).accept("slack://open?a b") == "slack://open?a%20b");
  check_fails(ErrorCode::invalid, "never", [] { return TargetRules({"DATA"}); });
}

TEST_CASE("a shortener knows its own URLs, however they are spelled") {
  const BaseUrl base("https://sho.example/s/");
  for (const char* url : {"https://sho.example/s/abc", "http://SHO.example./s/r/abc?x",
                          "https://u@sho.example:443/s/abc/d", "https://sho.example/x/../s/abc",
                          "https://sho%2Eexample\\s\\abc"}) {
    CHECK(base.is_short_url(url));
  }
  for (const char* url :
       {"https://sho.example/abc", "https://sho.example/s/", "https://sho.example/shop",
        "https://sho.example/s/api/v1/openapi.json", "https://sho.example:8443/s/abc",
        "https://sho.example.org/s/abc", "mailto:sho.example/s/abc"}) {
    CHECK(!base.is_short_url(url));
  }
  CHECK(base.short_url("é ?#%") == "https://sho.example/s/é%20%3F%23%25");
  CHECK(base.split_pasted(base.short_url("é ?#%")).key == "é ?#%");
}

TEST_CASE("forwarding adds to the target and changes nothing of it") {
  const auto forward = [](const char* target, const char* rest, const char* query) {
    return forwarded_target({.target = target, .forward_query = true, .forward_path = true}, rest,
                            query)
        .value_or("refused");
  };
  CHECK(forward("https://a.example", "/.b.example", "") == "https://a.example/.b.example");
  CHECK(forward("https://a.example?q#f", "/x", "y=#") == "https://a.example/x?q&y=%23#f");
  CHECK(forward("https://a.example/d/?", "/x/", "y") == "https://a.example/d/x/?y");
  CHECK(forward("https://a.example/#f?g", "/\\é", "y") == "https://a.example/%5C%C3%A9?y#f?g");
  CHECK(forward("https://a.example/d/", "/x/.%2E/y", "") == "refused");
  CHECK(forward("mailto:a@example.com", "/x", "") == "refused");
}

}  // namespace shorty::test
