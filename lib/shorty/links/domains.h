#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shorty/base/string_map.h"
#include "shorty/links/domain.h"

namespace shorty {

/// A link as a user names it: by a key or a short URL, and perhaps a domain's host.
struct LinkRef {
  std::string key;
  std::string domain;
};

/// All domains at one moment, and how hosts and short URLs map to them. Thread-safe.
class Domains {
 public:
  struct Entry : Domain {
    BaseUrl base_url;
  };

  /// `stored` is as DomainTable::all gives it.
  Domains(const BaseUrl& base_url, const std::vector<Domain>& stored);

  [[nodiscard]] const std::vector<Entry>& all() const { return entries_; }
  [[nodiscard]] const Entry& default_domain() const { return entries_.front(); }

  /// Null for one that has been removed.
  [[nodiscard]] const Entry* with_id(std::int64_t id) const;

  /// The added domain that `HOST` or `HOST:PORT` names, in any spelling, or null.
  [[nodiscard]] const Entry* added(std::string_view authority) const;

  /// The domain that a visit with this Host header is for.
  [[nodiscard]] const Entry& of_visit(std::string_view host_header) const;

  /// By its host or URL; `default` and empty text name the default. Throws Error(not_found).
  [[nodiscard]] const Entry& named(std::string_view name) const;

  struct Pasted {
    const Entry& domain;
    ShortPath path;
    bool has_host = false;
    /// That host is none of the domains'.
    bool is_foreign = false;
  };
  /// Reads a key, or a short URL with or without its scheme. The path views `link.key`. Throws as
  /// named does, and Error(invalid) if the URL and `link.domain` disagree.
  [[nodiscard]] Pasted read(const LinkRef& link) const;

  /// Whether an accepted target leads to a key on one of the domains, taken or not.
  [[nodiscard]] bool is_short_url(std::string_view target) const;

  /// Fills in a link's domain and short URL.
  void name(Link& link) const;

 private:
  std::vector<Entry> entries_;
  StringMap<std::size_t> by_host_;
  std::unordered_map<std::int64_t, std::size_t> by_id_;
};

}  // namespace shorty
