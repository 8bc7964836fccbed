#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shorty {

struct HtmlTag {
  /// In lower case. Empty if the text is no tag after all.
  std::string name;
  bool is_closing = false;
  /// A view of the text, without quotes or surrounding space.
  std::string_view href;
  /// Up to the tag's end, or to where it turned out to be none.
  std::size_t size = 0;
};

/// Reads what follows a `<` at the start of `text`.
HtmlTag read_html_tag(std::string_view text);

}  // namespace shorty
