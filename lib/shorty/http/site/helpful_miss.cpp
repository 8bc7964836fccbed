#include "shorty/http/site/helpful_miss.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/auth/gatekeeper.h"
#include "shorty/http/routing/failures.h"
#include "shorty/links/keys/alias.h"
#include "shorty/service/links/suggestions.h"
#include "shorty/web/pages.h"

namespace shorty {
namespace {

/// The page's form with that alias filled in. Empty if the text cannot be one.
std::string form_url(const Domains::Entry& domain, std::string_view typed) {
  try {
    return fmt::format("{}/-/#/?alias={}{}", domain.base_url.path(),
                       encode_component(accept_alias(typed)),
                       domain.host.empty() ? "" : "&domain=" + encode_component(domain.host));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

bool send_helpful_miss(const Call& call, const ShortPath& path, const Error& miss,
                       Response& response) {
  Site& site = call.site;
  const std::optional<Caller> caller = site.gate.recognize(call.received);
  if (!caller) return false;
  call.logged_user = caller->user;
  std::string typed = path.key + percent_decode(path.rest);
  if (typed.ends_with('/')) typed.pop_back();
  const Domains::Entry domain = call.domain();
  std::vector<Suggestion> suggestions;
  site.service.store().read_briefly([&](Tables& tables) {
    suggestions = suggest_links(tables, domain, typed, site.service.clock().now());
  });
  std::vector<NearLink> near;
  std::vector<std::string> names;
  for (const Suggestion& suggestion : suggestions) {
    near.push_back({suggestion.key, domain.base_url.short_url(suggestion.key), suggestion.title});
    names.push_back(quote(suggestion.key));
  }
  const std::string hint = names.empty() ? "" : "; did you mean " + join(names, " or ") + '?';
  send_problem(response, {ErrorCode::not_found, miss.what() + hint});
  if (wants_page(call.received, site.base_url)) {
    send_page(response, 404, near_links_page(site.base_url.path(), near, form_url(domain, typed)));
  }
  return true;
}

}  // namespace shorty
