#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/links/fields/link_input.h"
#include "shorty/transfer/formats/records.h"

namespace shorty {

/// Decides which domain each of a file's records belongs on, and whether it is wanted at all.
class RecordDomains {
 public:
  /// `wanted` is a domain's name, or empty for all. The arguments must outlive this.
  RecordDomains(std::string_view wanted, const LinkRules& rules, Notes& notes);

  /// Whether to take keys that are on this host. Empty text says nothing about the host.
  bool wants(std::string_view host);

  [[nodiscard]] bool wants_only_default() const { return wanted_ == "default"; }

  /// The path of the domain that takes that host's keys, such as `go/`, or empty text.
  [[nodiscard]] std::string folder_of(std::string_view host) const;

  /// The added domain with that host, or null.
  [[nodiscard]] const Domain* added(std::string_view host) const;

  /// For a record of shorty's own export: the domain that it is on, unless that is here already.
  /// Throws Error(invalid).
  std::shared_ptr<const Domain> missing_domain(const Record& record, const Link& link);

  /// The first few that were seen.
  [[nodiscard]] const std::vector<std::string>& seen() const { return seen_; }

 private:
  void note_shared_default(const std::string& host);

  const std::string wanted_;
  const LinkRules& rules_;
  Notes& notes_;
  std::vector<std::string> seen_;
  /// The first host whose rows went to the default domain.
  std::string on_default_;
  StringMap<std::shared_ptr<const Domain>> missing_;
};

}  // namespace shorty
