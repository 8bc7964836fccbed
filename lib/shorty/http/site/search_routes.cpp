#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/http/routing/replies.h"
#include "shorty/http/routing/routes.h"

namespace shorty {
namespace {

/// Lets a browser use the server as a search keyword, so that `go wiki` opens that link.
void description(const Call& call, Response& response) {
  const Domains::Entry domain = call.domain();
  const std::string host = domain.base_url.authority();
  constexpr std::size_t kLongestShortName = 16;
  set_status(response, 200);
  set_body(response, "application/opensearchdescription+xml",
           fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<ShortName>{0}</ShortName>
<Description>Short links on {1}</Description>
<InputEncoding>UTF-8</InputEncoding>
<Image width="16" height="16" type="image/x-icon">{2}/favicon.ico</Image>
<Url type="text/html" method="get" template="{2}/-/go?q={{searchTerms}}"/>
</OpenSearchDescription>
)",
                       escape_markup(host.substr(0, kLongestShortName)), escape_markup(host),
                       escape_markup(domain.base_url.text())));
}

/// Browsers encode the slashes and spaces of what was typed in different ways, so it comes as a
/// query. The first word is the key, and the rest is its path.
void go(const Call& call, Response& response) {
  const std::string typed = call.query().get("q").value_or("");
  std::string_view rest = trim_unicode(typed);
  std::string path(take_until(rest, ' '));
  if (!rest.empty()) path += '/' + std::string(trim(rest));
  std::string location = call.domain().base_url.text();
  for (const std::string_view segment : split(path, '/')) {
    // A browser would resolve dots, and so could be sent to another site on this host.
    if (!segment.empty() && segment != "." && segment != "..") {
      location += '/' + encode_component(segment);
    }
  }
  set_status(response, 302);
  set_header(response, "Location", path.empty() ? location + "/-/" : location);
}

}  // namespace

Routes search_routes() {
  return {{"GET", "/-/opensearch.xml", Access::open, Lane::loop, description, false, NodeRole::all},
          {"GET", "/-/go", Access::open, Lane::loop, go, false, NodeRole::all}};
}

}  // namespace shorty
