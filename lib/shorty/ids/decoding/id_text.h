#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shorty/ids/decoding/layout.h"

namespace shorty {

/// The layout that the text around an ID points to.
struct LayoutHint {
  /// A built-in one, or null.
  const Layout* layout = nullptr;
  /// It comes from the form of a path and not from a host, so it holds only if its time does.
  bool is_guess = false;

  bool operator==(const LayoutHint&) const = default;
};

/// An ID without its wrapping. One of the shape `number` fits in 64 bits.
struct RawId {
  IdShape shape = IdShape::number;
  WideNumber value;
  /// For the shape `spelled`: the built-in layout whose spelling it has.
  const Layout* spelled_as = nullptr;
  /// A TypeID's prefix.
  std::string prefix;
  /// What follows the underscore in Instagram's `MEDIA_USER`.
  std::string user;
  LayoutHint hint;

  bool operator==(const RawId&) const = default;
};

bool is_hex(std::string_view text);

/// 32 hex digits, with or without the hyphens.
std::optional<RawId> read_uuid(std::string_view text);

/// A number, a UUID or a sharded ID, which may be in `0x` hex or have digit separators. Empty for
/// anything else, and for a number that is too large.
std::optional<RawId> read_numeric_id(std::string_view text);

/// Empty unless `text` has the characters, the length and the range of `layout`'s spelling.
/// With `any_length`, leading zeros may be missing.
std::optional<RawId> read_spelled_id(std::string_view text, const Layout& layout,
                                     bool any_length = false);

/// Throws Error(invalid) if `text` is a number that is no ID: too large, negative or rounded.
void refuse_bad_number(std::string_view text);

/// The usual form.
std::string format_id(const RawId& id);

}  // namespace shorty
