#pragma once

#include <string>
#include <vector>

#include "shorty/links/link.h"
#include "shorty/transfer/formats/records.h"

namespace shorty {

/// Throws Error(invalid) unless one path segment can carry `key` to a link.
void check_imported_key(std::string_view key);

/// Finds the keys in one file's records, and keeps to the chosen domain.
class RecordKeys {
 public:
  RecordKeys(std::string_view domain, Notes& notes);

  /// Gives `link` the record's keys, if it has any. False if the record is another domain's.
  /// Throws Error(invalid).
  bool read(const Record& record, Link& link);

  /// The first few that were seen.
  [[nodiscard]] const std::vector<std::string>& domains() const { return domains_; }

 private:
  bool wants(std::string_view domain);
  std::string key_of(std::string_view path, bool from_url);

  std::string wanted_domain_;
  Notes& notes_;
  std::vector<std::string> domains_;
};

}  // namespace shorty
