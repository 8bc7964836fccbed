#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/service/links/link_operations.h"

namespace shorty {

Members members_of(Domain& domain);

/// What may be set on a domain. What is not given stays, and empty text clears a URL.
struct DomainOptions {
  std::optional<std::string> home;
  std::optional<std::string> not_found;
  std::optional<std::string> gone;
  std::optional<bool> fallback;
};

struct AddDomain {
  using Reply = Domain;
  std::string url;
  DomainOptions options;
};
Members members_of(AddDomain& request);
Domain perform(Session& session, const AddDomain& request);

/// The domain that this would add. Throws Error(invalid), or Error(conflict) if it exists.
Domain accept_domain(const LinkRules& rules, const AddDomain& request);

struct EditDomain {
  using Reply = Domain;
  std::string host;
  DomainOptions options;
};
Members members_of(EditDomain& request);
Domain perform(Session& session, const EditDomain& request);

struct DomainList {
  /// The default domain first.
  std::vector<Domain> domains;
};
Members members_of(DomainList& list);

struct ListDomains {
  using Reply = DomainList;
};
inline Members members_of(ListDomains& /*request*/) { return {}; }
DomainList perform(Session& session, const ListDomains& request);

struct ShowDomain {
  using Reply = Domain;
  std::string host;
};
Members members_of(ShowDomain& request);
Domain perform(Session& session, const ShowDomain& request);

struct RemoveDomain {
  using Reply = Done;
  std::string host;
};
Members members_of(RemoveDomain& request);
Done perform(Session& session, const RemoveDomain& request);

}  // namespace shorty
