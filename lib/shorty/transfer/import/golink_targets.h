#pragma once

#include <optional>
#include <string>

#include "shorty/base/string_map.h"
#include "shorty/transfer/formats/records.h"

namespace shorty {

/// Where a link of golink's leads, in shorty's terms. Nothing in it is checked yet.
struct GolinkTarget {
  std::string target;
  /// Empty if a visit's path is simply added to the target's.
  std::string path_template;
  /// golink encodes the slashes of a visit's path where shorty keeps them.
  bool differs_in_slashes = false;
};

/// Reads the targets of one export of golink.
class GolinkTargets {
 public:
  explicit GolinkTargets(const LookAhead& file) : file_(file) {}

  /// Throws Error(invalid) for a template that shorty has no equal of, and for an alias of a link
  /// that is not in the file.
  GolinkTarget read(const std::string& key, const std::string& text);

 private:
  std::string follow_aliases(const std::string& key, std::string text);

  const LookAhead& file_;
  /// All targets by their names' identity. They are read when the first alias is met.
  std::optional<StringMap<std::string>> targets_;
};

}  // namespace shorty
