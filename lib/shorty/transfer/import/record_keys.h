#pragma once

#include <optional>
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
  RecordKeys(const LookAhead& file, std::string_view wanted_domain, const LinkRules& rules,
             Notes& notes)
      : file_(file), domains_(wanted_domain, rules, notes), notes_(notes) {}

  /// Gives `link` the record's domain, and its keys if it has any. False if that domain is not the
  /// wanted one. Throws Error(invalid).
  bool read(const Record& record, Link& link);

  /// The domain that the last record brought along, to be added; null for none.
  [[nodiscard]] const std::shared_ptr<const Domain>& new_domain() const { return new_domain_; }

  /// The first few that were seen.
  [[nodiscard]] const std::vector<std::string>& domains() const { return domains_.seen(); }

 private:
  std::string without_folder(std::string path, std::string_view host);
  void note_folder(std::string_view folder, std::string_view host);

  const LookAhead& file_;
  /// What the paths of all short URLs start with, up to a slash. It is read when first needed.
  std::optional<std::string> shared_folder_;
  RecordDomains domains_;
  Notes& notes_;
  std::shared_ptr<const Domain> new_domain_;
};

}  // namespace shorty
