#include "shorty/base/json/json_fields.h"
#include "shorty/http/api/shlink/shlink_replies.h"
#include "shorty/http/api/shlink/shlink_requests.h"
#include "shorty/http/api/shlink/shlink_routes.h"
#include "shorty/service/links/domain_operations.h"

namespace shorty {
namespace {

std::string not_found_redirects(const Domain& domain) {
  return JsonWriter()
      .string_or_null("baseUrlRedirect", domain.home)
      .string_or_null("regular404Redirect", domain.not_found)
      .string_or_null("invalidShortUrlRedirect", domain.not_found)
      .finish();
}

void list_shlink_domains(const Call& call, Response& response) {
  const auto describe = [&](const Domain& domain) {
    return JsonWriter()
        .string("domain", domain.host.empty() ? call.site.base_url.authority() : domain.host)
        .boolean("isDefault", domain.host.empty())
        .raw("redirects", not_found_redirects(domain))
        .finish();
  };
  JsonWriter list;
  // No domain takes its redirects from another place.
  list.array("data", call.session().run(ListDomains{}).domains, describe)
      .raw("defaultRedirects", not_found_redirects({}));
  send_json(response, 200, JsonWriter().raw("domains", list.finish()).finish());
}

void edit_domain_redirects(const Call& call, Response& response) {
  const Json json = shlink_body(call);
  JsonFields body(json);
  const std::string host = known_shlink_domain(call, body.string("domain").value_or(""));
  if (host.empty()) throw Error(ErrorCode::invalid, "domain is missing", "domain");
  const Domain before = call.session().run(ShowDomain{host});
  const auto changed = [&](std::string_view name, const std::string& old) {
    const std::optional<std::string> url = body.is_null(name) ? "" : body.string(name);
    return url != old ? url : std::nullopt;
  };
  // shorty has one URL for both kinds of miss. Apps send both, so the one that was changed counts.
  const auto invalid = changed("invalidShortUrlRedirect", before.not_found);
  const auto regular = changed("regular404Redirect", before.not_found);
  if (invalid && regular && !invalid->empty() && !regular->empty() && invalid != regular) {
    throw Error(ErrorCode::invalid,
                "shorty sends all misses to one URL, so regular404Redirect and "
                "invalidShortUrlRedirect cannot differ",
                "regular404Redirect");
  }
  DomainOptions options{
      .home = changed("baseUrlRedirect", before.home),
      .not_found = invalid && (!invalid->empty() || !regular) ? invalid : regular};
  // To Shlink a link that has ended is a miss too.
  if (before.gone == before.not_found) options.gone = options.not_found;
  send_json(response, 200, not_found_redirects(call.session().run(EditDomain{host, options})));
}

}  // namespace

Routes shlink_domain_routes() {
  return {
      {"GET", "/api/shlink/rest/v3/domains", Access::caller, Lane::read, list_shlink_domains},
      {"PATCH", "/api/shlink/rest/v3/domains/redirects", Access::caller, Lane::write,
       edit_domain_redirects},
  };
}

}  // namespace shorty
