#pragma once

#include <string>
#include <string_view>

#include "shorty/links/link.h"

namespace shorty {

/// Undoes what storing a target did to it: spaces, other scripts and Punycode are readable again.
/// Escapes that a person must have typed, such as `%2F`, stay.
std::string as_typed(std::string_view url);

/// What a search looks through: lines of text in one letter case. Indexes store what is made of
/// it, so a change to its rules needs a migration.
class SearchedText {
 public:
  void add_words(std::string_view words);
  /// Both as they are stored and as they were typed.
  void add_urls(std::string_view urls);
  /// Its keys, title and tags, and the targets that this reader may know.
  void add_link(const Link& link, bool for_editor);

  void clear() { lines_.clear(); }
  [[nodiscard]] std::string_view lines() const { return lines_; }

  /// Whether one line has this part, which is as fold_case gives it.
  [[nodiscard]] bool holds(std::string_view folded_part) const;

 private:
  std::string lines_;
};

}  // namespace shorty
