#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shorty/links/link.h"
#include "shorty/links/urls/base_url.h"

namespace shorty {

/// A host with keys of its own. Empty text stands for none.
struct Domain {
  std::int64_t id = kDefaultDomain;
  /// With its port, if it has one. The default domain has none here, since it follows the base URL.
  std::string host;
  /// The prefix of its short URLs.
  std::string url;
  /// Where visitors are sent from `/`, from an unknown key, and from a link that has ended.
  std::string home;
  std::string not_found;
  std::string gone;
  /// A key that it lacks is looked for on the default domain.
  bool fallback = false;
};

/// Where a visit looks for its key: a domain's ID and whether it falls back.
struct KeyScope {
  std::int64_t id = kDefaultDomain;
  bool fallback = false;
};

/// The domains, inside one transaction.
class DomainTable {
 public:
  virtual ~DomainTable() = default;

  /// Rises with every change, from 0.
  virtual std::int64_t version() = 0;
  /// The default domain first, and then by host.
  virtual std::vector<Domain> all() = 0;
  /// Adds the domain or replaces the one with its host. A host that is added again gets its old ID.
  virtual void put(const Domain& domain) = 0;
  virtual void remove(std::int64_t id) = 0;
};

}  // namespace shorty
