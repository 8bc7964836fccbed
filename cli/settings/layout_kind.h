#pragma once

#include "cli/settings/value_kinds.h"
#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/ids/decoding/custom_layout.h"

namespace shorty::cli {

/// A name for a layout of IDs, then its definition.
struct NamedLayout : ValueKind {
  using Value = Layout;
  NamedLayout() : ValueKind{"DEFINITION"} {}

  static Value parse(const GivenValue& given) {
    try {
      return parse_named_layout(given.text);
    } catch (const Error& error) {
      fail(error.code(), "{}: {}", given.origin, error.what());
    }
  }

  /// Commas part a layout's fields, so semicolons part layouts.
  static std::vector<std::string> split_list(std::string_view text) {
    std::vector<std::string> definitions;
    for (const std::string_view definition : split(text, ';')) {
      if (!trim(definition).empty()) definitions.emplace_back(definition);
    }
    return definitions;
  }
};

}  // namespace shorty::cli
