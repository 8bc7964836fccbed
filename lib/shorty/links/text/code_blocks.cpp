#include "shorty/links/text/code_blocks.h"

#include <algorithm>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kCodeIndent = 4;

/// Removes the white space and the marks of quotations, and gives the indent after the last mark.
std::size_t take_indent(std::string_view& line) {
  std::size_t indent = 0;
  bool follows_mark = false;
  for (; !line.empty() && contains(" \t>", line.front()); line.remove_prefix(1)) {
    const char c = line.front();
    if (c == '>' && indent >= kCodeIndent) break;
    if (c == '>') indent = 0;
    if (c == '\t') indent += kCodeIndent - indent % kCodeIndent;
    if (c == ' ' && !follows_mark) ++indent;
    follows_mark = c == '>';
  }
  return indent;
}

/// The length of `- ` or `12. `, or 0.
std::size_t list_marker_size(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const bool is_marker = line.size() > digits + 1 && line[digits + 1] == ' ' &&
                         contains(digits > 0 ? ".)" : "-+*", line[digits]);
  return is_marker ? digits + 2 : 0;
}

std::string_view fence_at(std::string_view line) {
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  return line.substr(0, line.find_first_not_of(line.front()));
}

}  // namespace

bool CodeBlocks::takes(std::string_view line, bool is_in_html) {
  const std::size_t indent = take_indent(line);
  line = trim(line);
  if (!open_fence_.empty()) {
    if (line.starts_with(open_fence_) && fence_at(line) == line) open_fence_ = {};
    return true;
  }
  if (line.empty()) {
    is_in_paragraph_ = false;
    return false;
  }
  if (!is_in_paragraph_ && !is_in_html && indent >= list_indent_ + kCodeIndent) return true;
  if (const std::size_t marker = list_marker_size(line); marker > 0) {
    list_indent_ = indent + marker;
    line = trim(line.substr(marker));
  } else if (!is_in_paragraph_) {
    list_indent_ = std::min(list_indent_, indent);
  }
  // With more backticks on the line, it is a span of code in a paragraph.
  const std::string_view fence = fence_at(line);
  if (!fence.starts_with('`') || !contains(line.substr(fence.size()), '`')) open_fence_ = fence;
  is_in_paragraph_ = open_fence_.empty() && !line.starts_with('#');
  return !open_fence_.empty();
}

}  // namespace shorty
