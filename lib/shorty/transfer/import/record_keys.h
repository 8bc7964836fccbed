#pragma once

#include <string>
#include <vector>

#include "shorty/links/link.h"
#include "shorty/transfer/import/record_domains.h"

namespace shorty {

/// Throws Error(invalid) unless a path can carry `key` to a link.
void check_imported_key(std::string_view key);

/// Finds the keys in one file's records, and the domain that they are on.
class RecordKeys {
 public:
  RecordKeys(std::string_view wanted_domain, const LinkRules& rules, Notes& notes)
      : domains_(wanted_domain, rules, notes), notes_(notes) {}

  /// Gives `link` the record's domain, and its keys if it has any. False if that domain is not the
  /// wanted one. Throws Error(invalid).
  bool read(const Record& record, Link& link);

  /// The domain that the last record brought along, to be added; null for none.
  [[nodiscard]] const std::shared_ptr<const Domain>& new_domain() const { return new_domain_; }

  /// The first few that were seen.
  [[nodiscard]] const std::vector<std::string>& domains() const { return domains_.seen(); }

 private:
  std::string key_of(std::string_view path, bool from_url);

  RecordDomains domains_;
  Notes& notes_;
  std::shared_ptr<const Domain> new_domain_;
};

}  // namespace shorty
