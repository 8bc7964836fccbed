#pragma once

#include <string>
#include <string_view>

#include "shorty/ids/decoding/id_text.h"

namespace shorty {

struct UnwrappedId {
  std::string text;
  /// The paste, or the member of its JSON object.
  std::string source;
  LayoutHint hint;
  bool is_from_url = false;
  /// It stands where the URL of an Instagram post has its shortcode.
  bool is_shortcode = false;
  /// The URL was only a part of the paste, whose other parts may hold IDs too.
  bool is_from_prose = false;
};

/// What is left of a pasted ID without the JSON object, URL, quotes or punctuation around it.
/// Throws Error(invalid) for bad JSON or a missing `field`.
UnwrappedId unwrap_id(std::string_view text, std::string_view field);

}  // namespace shorty
