#include "shorty/transfer/import/record_domains.h"

#include <algorithm>

#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/service/links/domain_operations.h"

namespace shorty {
namespace {

constexpr std::size_t kDomainsKept = 10;

std::string plain_domain(std::string_view text) {
  if (const std::size_t scheme_end = text.find("://"); scheme_end != std::string_view::npos) {
    text.remove_prefix(scheme_end + 3);
  }
  const std::string domain = to_lower(text.substr(0, text.find('/')));
  return is_ascii(domain) ? domain : host_to_ascii(domain).value_or(domain);
}

}  // namespace

RecordDomains::RecordDomains(std::string_view wanted, const LinkRules& rules, Notes& notes)
    : wanted_(plain_domain(trim(wanted))), rules_(rules), notes_(notes) {}

const Domain* RecordDomains::added(std::string_view host) const {
  const Domains& domains = rules_.domains();
  return host.empty() || domains.all().size() == 1 ? nullptr : domains.added(plain_domain(host));
}

std::string RecordDomains::folder_of(std::string_view host) const {
  const Domains& domains = rules_.domains();
  const std::string& path = domains.of_visit(plain_domain(host)).base_url.path();
  return path.empty() ? "" : percent_decode(path).substr(1) + '/';
}

bool RecordDomains::wants(std::string_view host) {
  if (host.empty()) return true;
  const std::string plain = plain_domain(host);
  if (seen_.size() < kDomainsKept && std::find(seen_.begin(), seen_.end(), plain) == seen_.end()) {
    seen_.push_back(plain);
    if (wanted_.empty()) note_shared_default(plain);
  }
  return wanted_.empty() || plain == wanted_ || plain.starts_with(wanted_ + ':');
}

void RecordDomains::note_shared_default(const std::string& host) {
  if (added(host) != nullptr || missing_.contains(host)) return;
  if (on_default_.empty()) {
    on_default_ = host;
    return;
  }
  notes_.add(
      "(domains)",
      fmt::format("the file has several domains, such as {} and {}, whose keys now share the "
                  "default one; 'shorty domain add' gives each its own, and --domain picks "
                  "one of them",
                  quote(on_default_), quote(host)));
}

std::shared_ptr<const Domain> RecordDomains::missing_domain(const Record& record,
                                                            const Link& link) {
  if (record[Field::domain].empty()) return nullptr;
  const std::string host = plain_domain(record[Field::domain]);
  const Domain* present = added(host);
  if ((present != nullptr && present->host == host) ||
      host == rules_.domains().default_domain().base_url.authority()) {
    return nullptr;
  }
  if (const auto known = missing_.find(host); known != missing_.end()) return known->second;
  // The short URL, less the segments of its key, is the domain's.
  std::string_view url = record[Field::short_url];
  for (std::size_t segments = split(link.key(), '/').size(); segments > 0; --segments) {
    url = url.substr(0, url.rfind('/'));
  }
  const AddDomain request{
      std::string(plain_domain(url) == host ? url : host),
      {record.own_cell("domainHome"), record.own_cell("domainNotFound"),
       record.own_cell("domainGone"), record.own_cell("domainFallback") == "true"}};
  Domain domain = accept_domain(rules_, request);
  return missing_[host] = std::make_shared<const Domain>(std::move(domain));
}

}  // namespace shorty
