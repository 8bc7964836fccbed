#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

struct UrlInText {
  /// Where it stands in the text.
  std::size_t start = 0;
  std::size_t size = 0;
  /// Without HTML's entities or Markdown's backslashes.
  std::string url;
};

/// The web URLs that a reader would follow, in order, in any mix of plain text, Markdown and HTML.
/// It leaves out those in code, comments and images, and those with a placeholder such as
/// `{{name}}`. Its time grows only with the text's length.
std::vector<UrlInText> urls_in_text(std::string_view text);

}  // namespace shorty
