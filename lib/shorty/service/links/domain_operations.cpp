#include "shorty/service/links/domain_operations.h"

#include <functional>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/links/urls/host.h"
#include "shorty/links/urls/url_parts.h"
#include "shorty/service/session.h"

namespace shorty {
namespace {

constexpr std::string_view kHome = "Where / redirects.";
constexpr std::string_view kNotFound = "Where a visit to an unknown key redirects.";
constexpr std::string_view kGone = "Where a visit to a link that has ended redirects.";
constexpr std::string_view kFallback = "A key that it lacks is looked for on the default domain.";

Member host_member(std::string& host) {
  return member("host", host, "A domain's host, or default.");
}

Members members_of(DomainOptions& options) {
  return {member("home", options.home, kHome).with(Member::null_clears),
          member("notFound", options.not_found, kNotFound).with(Member::null_clears),
          member("gone", options.gone, kGone).with(Member::null_clears),
          member("fallback", options.fallback, kFallback)};
}

bool is_root_of(const BaseUrl& base_url, const std::string& target) {
  const UrlParts url = split_url(target);
  return is_web_scheme(url.scheme) && base_url.strip_path(url.path) == "/" &&
         equal_ignoring_case(target.substr(0, base_url.origin().size()), base_url.origin()) &&
         plain_host(url.host) == split_authority(base_url.authority()).host;
}

/// Each is checked as a target is, since a short URL could send visitors round in a circle.
void apply(const LinkRules& rules, const DomainOptions& options, Domain& domain) {
  const BaseUrl base_url(domain.url);
  const auto set = [&](std::string_view name, const std::optional<std::string>& typed,
                       std::string& url) {
    if (!typed) return;
    url = for_field(name, [&] {
      std::string target = trim_unicode(*typed).empty() ? "" : rules.accept_target(*typed);
      if (base_url.is_short_url(target) || (name == "home" && is_root_of(base_url, target))) {
        fail(ErrorCode::invalid,
             "{} is on the domain itself, so visitors would go round in a circle", quote(target));
      }
      return target;
    });
  };
  set("home", options.home, domain.home);
  set("notFound", options.not_found, domain.not_found);
  set("gone", options.gone, domain.gone);
  domain.fallback = options.fallback.value_or(domain.fallback);
  if (domain.fallback && domain.host.empty()) {
    throw Error(ErrorCode::invalid, "the default domain has no other to fall back on", "fallback");
  }
}

/// `change` runs first on a read, so that a refusal creates no database.
Domain write_domain(Session& session, const std::function<Domain(const LinkRules&)>& change) {
  session.caller().refuse_member("change a domain");
  CurrentRules& rules = session.service().rules();
  Domain domain = change(*rules.read());
  session.store().write_in(WriteScope::links, [&](Tables& tables) {
    domain = change(*rules.in(tables));
    tables.domains.put(domain);
  });
  rules.read();
  return domain;
}

}  // namespace

Members members_of(Domain& domain) {
  constexpr unsigned kNullable = Member::nullable;
  return {member("host", domain.host, "With its port, if it has one. Null for the default domain.")
              .with(kNullable),
          member("url", domain.url, "The prefix of its short URLs.").with(Member::required),
          member("home", domain.home, kHome).with(kNullable),
          member("notFound", domain.not_found, kNotFound).with(kNullable),
          member("gone", domain.gone, kGone).with(kNullable),
          member("fallback", domain.fallback, kFallback)};
}

Members members_of(AddDomain& request) {
  return Members{member("url", request.url, "The prefix of its short URLs, or just its host.")
                     .with(Member::required)} +
         members_of(request.options);
}

Domain accept_domain(const LinkRules& rules, const AddDomain& request) {
  const std::string_view typed = trim_unicode(request.url);
  const BaseUrl base_url = for_field("url", [&] {
    return BaseUrl(contains(typed, "://") ? typed : "https://" + std::string(typed), "the domain");
  });
  Domain domain{.host = base_url.authority()};
  domain.url = (base_url.is_https() ? "https://" : "http://") + domain.host + base_url.path();
  const Domains& domains = rules.domains();
  const Domain* added = domains.added(domain.host);
  if (domain.host == domains.default_domain().base_url.authority() || domain.host == "default") {
    throw Error(ErrorCode::conflict,
                fmt::format("{} is the default domain; see 'shorty domain edit default'",
                            quote(domain.host)),
                "url");
  }
  if (added != nullptr && added->host == domain.host) {
    throw Error(ErrorCode::conflict,
                fmt::format("the domain {} exists; see 'shorty domain edit'", quote(domain.host)),
                "url");
  }
  apply(rules, request.options, domain);
  return domain;
}

Domain perform(Session& session, const AddDomain& request) {
  return write_domain(session,
                      [&](const LinkRules& rules) { return accept_domain(rules, request); });
}

Members members_of(EditDomain& request) {
  return Members{host_member(request.host)} + members_of(request.options);
}

Domain perform(Session& session, const EditDomain& request) {
  return write_domain(session, [&](const LinkRules& rules) {
    Domain domain = static_cast<const Domain&>(rules.domains().named(request.host));
    apply(rules, request.options, domain);
    return domain;
  });
}

Members members_of(DomainList& list) { return {member("domains", list.domains)}; }

DomainList perform(Session& session, const ListDomains& /*request*/) {
  const CurrentRules::Rules rules = session.service().rules().read();
  return {{rules->domains().all().begin(), rules->domains().all().end()}};
}

Members members_of(ShowDomain& request) { return {host_member(request.host)}; }

Domain perform(Session& session, const ShowDomain& request) {
  return static_cast<const Domain&>(
      session.service().rules().read()->domains().named(request.host));
}

Members members_of(RemoveDomain& request) { return {host_member(request.host)}; }

Done perform(Session& session, const RemoveDomain& request) {
  session.caller().refuse_member("change a domain");
  CurrentRules& rules = session.service().rules();
  const std::int64_t id = rules.read()->domains().named(request.host).id;
  if (id == kDefaultDomain) fail(ErrorCode::invalid, "the default domain cannot be removed");
  session.store().write([&](Tables& tables) {
    if (!tables.links.list({.domain_id = id, .limit = 1}).empty()) {
      fail(ErrorCode::conflict, "the domain {} has links; see 'shorty list --domain'",
           quote(request.host));
    }
    tables.domains.remove(id);
  });
  rules.read();
  return {};
}

}  // namespace shorty
