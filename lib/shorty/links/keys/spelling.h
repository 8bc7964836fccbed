#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shorty {

// How far a typed key may differ from a stored one.

/// Where a key is stored. Every spelling that can reach a key has that key's place, so one short
/// range of rows holds all candidates for a visit. Places are stored, so this can never change.
struct KeyPlace {
  /// A hash of the skeleton of the first segment.
  std::int64_t stem = 0;
  /// The same for the other segments together; 0 only for a key of one segment.
  std::int64_t branch = 0;
};

KeyPlace place_of(std::string_view key);

/// The letters, digits and symbols of UTF-8 text up to any `&`, in one letter case.
std::string skeleton_of(std::string_view text);

/// How a typed key matches a stored one, best first.
enum class Closeness {
  exact,
  normalised,
  without_punctuation,
  any_case,
  any_case_without_punctuation,
  /// Without a stray tail or, for an alias, with other hyphens or emoji styles.
  loose,
  none,
};

/// Both are UTF-8. Only an alias matches in another letter case.
Closeness closeness(std::string_view stored, bool is_alias, std::string_view typed);

/// Whether this is only what a sentence, a chat or a mail client leaves on the end of a URL.
bool is_stray_tail(std::string_view text);

}  // namespace shorty
