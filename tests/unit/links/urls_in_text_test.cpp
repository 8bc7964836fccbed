#include "shorty/links/text/urls_in_text.h"

#include <rapidcheck.h>

#include <array>

#include "tests/unit/support/check.h"

namespace shorty::test {
namespace {

/// With each URL as it is meant, between two `@`.
std::string with_urls_marked(std::string_view text) {
  std::string marked;
  std::size_t copied = 0;
  for (const UrlInText& found : urls_in_text(text)) {
    marked.append(text.substr(copied, found.start - copied)).append('@' + found.url + '@');
    copied = found.start + found.size;
  }
  return marked.append(text.substr(copied));
}

}  // namespace

TEST_CASE("a URL in a text ends where its reader would end it") {
  for (const std::string marked : {
           "@http://a.b/c@. @HTTPS://a.b/?c=1#d@?! @http://a.b/@, \"@http://a.b@\" "
           "'@http://a.b/it's@'",
           "(see @http://a.b/c_(d)@), [@http://a.b/?c[]=1@] {@http://a.b@}",
           "@http://a.b/1@,@http://a.b/2@ @http://a.b/web/http://c.d@",
           "**@http://a.b/c@**\n_@http://a.b/c@_\n~~@http://a.b/c@~~\n@http://a.b/watch?v=x_@",
           "见@http://a.b/文@。好 «@http://a.b/é@» @http://a.b/1–2@… @http://a.b@🎉 "
           "@http://a.b@\u00A0x",
           "|@http://a.b@|@http://a.b/c@|\n@http://a.b/?c=d|e@",
           "[a](@http://a.b/Inc.@) [b](@http://a.b/(c)@ \"t\") [@http://a.b@](@http://a.b@)",
           "<@http://a.b/c.@> <@http://a.b@|label>\n\n[ref]: @http://a.b@ 'title'",
           "[![badge](http://a.b/i.svg)](@http://a.b@)",
           "<A class=x\nHREF = '@http://a.b/.@' title=\"> http://a.b\">@http://a.b@</a><a "
           "href=@http://a.b@>",
           "&lt;@http://a.b@&gt; 1 < 2 @http://a.b@ <b @http://a.b@",
           "a ` tick @http://a.b@\n\nand ` another; \\`@http://a.b@ \\` <code> @http://a.b@",
           "```\nhttp://a.b\n```\n@http://a.b@\n```x``` @http://a.b@\n@http://a.b@",
           "- item\n\n    @http://a.b@\n    - @http://a.b@\n\ntext\n    @http://a.b@",
           "<div>\n\n      <a href=\"@http://a.b@\">a</a>\n</div>\n\n    http://a.b",
           "\uFEFF~~~\nhttp://a.b\n~~~\n@http://a.b@",
           // None in these.
           "`http://a.b` ``a ` http://a.b`` `a\nhttp://a.b`",
           "````md\n```\nhttp://a.b\n```\n````\n~~~\r\nhttp://a.b\r\n~~~\r\n> ```\n> http://a.b",
           "text\n\n    http://a.b\n\thttp://a.b\n- item\n\n      http://a.b\n1. ```\n   "
           "http://a.b",
           "<PRE>http://a.b</PRE><code><a href=http://a.b></code><script>'http://a.b'</script>",
           "<!DOCTYPE a \"http://a.b\"><html xmlns=\"http://a.b\"><!-- > http://a.b --><img "
           "src=http://a.b>",
           "git+https://a.b xhttp://a.b ftp://a.b http:// http://a.b/{{id}} <a "
           "href='http://a.b/*|ID|*'>",
       }) {
    std::string text = marked;
    std::erase(text, '@');
    CHECK(with_urls_marked(text) == marked);
  }
}

TEST_CASE("a URL in a text loses the escapes of its markup") {
  CHECK(with_urls_marked("<a href='http://a.b/?c&amp;d&#38;e&#x26;f&copy=1'>") ==
        "<a href='@http://a.b/?c&d&e&f&copy=1@'>");
  CHECK(with_urls_marked(R"([a](http://a.b/c\)) http://a.b/c\_d?e&amp;f)") ==
        "[a](@http://a.b/c)@) @http://a.b/c_d?e&f@");
}

TEST_CASE("the URLs of any text lie within it, in order") {
  static constexpr std::array<std::string_view, 24> kPieces{
      "http://",  "a",     " ",      "\n",   "`",  "```", "<",        ">",
      "<a href=", "\"",    "'",      "](",   "![", ")",   "(",        "\\",
      "&amp;",    "<pre>", "</pre>", "<!--", "|",  "_",   "\xE2\x80", "    "};
  CHECK(rc::check([](const std::vector<std::uint8_t>& choices) {
    std::string text;
    for (const std::uint8_t choice : choices) text += kPieces.at(choice % kPieces.size());
    std::size_t end = 0;
    for (const UrlInText& found : urls_in_text(text)) {
      RC_ASSERT(found.start >= end);
      RC_ASSERT(text.substr(found.start, found.size).starts_with("http://"));
      end = found.start + found.size;
    }
    RC_ASSERT(end <= text.size());
  }));
}

}  // namespace shorty::test
