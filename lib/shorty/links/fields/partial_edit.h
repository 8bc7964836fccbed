#pragma once

#include <string>
#include <vector>

#include "shorty/links/fields/link_input.h"

namespace shorty {

/// Changes that depend on what a link has, so that one edit suits many links. Making them twice
/// changes no more than making them once.
struct PartialEdit {
  std::vector<std::string> added_tags;
  std::vector<std::string> removed_tags;
  /// Empty, or some text of the link's targets and what takes its place.
  std::vector<std::string> url_replacement;

  [[nodiscard]] bool empty() const {
    return added_tags.empty() && removed_tags.empty() && url_replacement.empty();
  }

  /// These two throw Error(invalid).
  void check() const;
  /// `input`, with the fields that this changes in `link`.
  [[nodiscard]] LinkInput added_to(LinkInput input, const Link& link) const;
};

}  // namespace shorty
