#pragma once

#include <cstddef>
#include <string_view>

namespace shorty {

/// Follows a Markdown text line by line, to tell which lines are blocks of code.
class CodeBlocks {
 public:
  /// Whether the next line is in a fenced or an indented block. Inside an HTML element, indenting
  /// means nothing.
  bool takes(std::string_view line, bool is_in_html);

 private:
  std::string_view open_fence_;
  /// Where the text of the last list item starts.
  std::size_t list_indent_ = 0;
  bool is_in_paragraph_ = false;
};

}  // namespace shorty
