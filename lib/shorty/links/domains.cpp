#include "shorty/links/domains.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/links/urls/host.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {

Domains::Domains(const BaseUrl& base_url, const std::vector<Domain>& stored) {
  entries_.push_back({{}, base_url});
  for (const Domain& domain : stored) {
    if (domain.id == kDefaultDomain) {
      static_cast<Domain&>(entries_.front()) = domain;
      continue;
    }
    by_host_[domain.host] = by_id_[domain.id] = entries_.size();
    entries_.push_back({domain, BaseUrl(domain.url)});
  }
  entries_.front().url = base_url.text();
}

const Domains::Entry* Domains::with_id(std::int64_t id) const {
  if (id == kDefaultDomain) return &default_domain();
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &entries_[found->second];
}

const Domains::Entry* Domains::added(std::string_view authority) const {
  if (by_host_.empty()) return nullptr;
  auto found = by_host_.find(authority);
  if (found == by_host_.end()) {
    const UrlParts parts = split_authority(authority);
    const std::string host = plain_host(parts.host);
    const std::string with_port = host + ':' + std::string(parts.port);
    found = by_host_.find(with_port);
    // A proxy or a test may reach a domain on another port, but the base URL's stays the default's.
    if (found == by_host_.end() && with_port != default_domain().base_url.authority()) {
      found = by_host_.find(host);
    }
  }
  return found == by_host_.end() ? nullptr : &entries_[found->second];
}

const Domains::Entry& Domains::of_visit(std::string_view host_header) const {
  const Entry* domain = added(host_header);
  return domain != nullptr ? *domain : default_domain();
}

const Domains::Entry& Domains::named(std::string_view name) const {
  if (name.empty() || name == "default") return default_domain();
  const UrlParts parts = contains(name, "://") ? split_url(name) : split_authority(name);
  const std::string host = plain_host(parts.host);
  const std::string authority = parts.port.empty() ? host : host + ':' + std::string(parts.port);
  const bool usual_port = parts.port == "443" || parts.port == "80";
  if (const Entry* domain = added(authority); domain && (usual_port || domain->host == authority)) {
    return *domain;
  }
  if (authority == default_domain().base_url.authority()) return default_domain();
  throw Error(ErrorCode::not_found,
              fmt::format("there is no domain {}; see 'shorty domain list' and 'shorty domain add'",
                          quote(name)),
              "domain");
}

Domains::Pasted Domains::read(const LinkRef& link) const {
  const Entry& asked = named(link.domain);
  const std::string_view text = link.key;
  const std::size_t scheme_end = text.find("://");
  const bool has_scheme = scheme_end < text.find('/');
  const std::string_view address = text.substr(has_scheme ? scheme_end + 3 : 0);
  const std::string_view authority = address.substr(0, address.find('/'));
  if (!has_scheme && authority.size() == text.size()) {
    return {asked, asked.base_url.split_pasted(text)};
  }
  const Entry* shown = added(authority);
  const BaseUrl& base = default_domain().base_url;
  const std::string host = plain_host(split_authority(authority).host);
  if (shown == nullptr &&
      (has_scheme ? base.is_short_url(text) : host == split_authority(base.authority()).host)) {
    shown = &default_domain();
  }
  if (shown == nullptr) return {asked, asked.base_url.split_pasted(text), has_scheme, has_scheme};
  if (!link.domain.empty() && shown != &asked) {
    fail(ErrorCode::invalid, "{} is not on the domain {}", quote(text), quote(link.domain));
  }
  return {*shown, shown->base_url.split_pasted(text), true};
}

bool Domains::is_short_url(std::string_view target) const {
  if (default_domain().base_url.is_short_url(target)) return true;
  if (by_host_.empty()) return false;
  const UrlParts url = split_url(target);
  const Entry* domain = added(fmt::format("{}:{}", url.host, url.port));
  return domain != nullptr && domain->base_url.is_short_url(target);
}

void Domains::name(Link& link) const {
  const Entry* domain = with_id(link.domain_id);
  link.domain = domain != nullptr ? domain->host : "(removed)";
  link.short_url = domain != nullptr ? domain->base_url.short_url(link.key()) : "";
}

}  // namespace shorty
