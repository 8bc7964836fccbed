#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "shorty/base/string_map.h"
#include "shorty/links/link_table.h"

namespace shorty {

/// Tells whether the store has a link that an earlier run made of a row without a key. Where many
/// links share a target it reads them once and keeps a hash of each, so that the cost of a row does
/// not grow with their number.
class CrowdedTargets {
 public:
  /// The link's ID. It may have been visited or disabled since.
  std::optional<std::int64_t> link_like(LinkTable& links, const Link& row, bool with_creation_time);

  /// Call it for each link that is added.
  void note(const Link& link);

  /// Whether the links like this one have been read for good.
  [[nodiscard]] bool knows(const Link& row) const;

 private:
  /// The IDs of links by their hashes.
  using Hashes = boost::unordered_flat_map<std::size_t, std::int64_t>;

  static void add(Hashes& hashes, const Link& link);

  StringMap<Hashes> crowds_;
};

}  // namespace shorty
