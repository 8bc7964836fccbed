#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/ids/decoding/id_text.h"

namespace shorty {

/// A run of bits in an ID, or of digits in a sharded one.
struct IdPart {
  std::string_view name;
  int width = 0;
  Uint128 value = 0;
};

struct IdField {
  std::string_view name;
  std::string value;
  /// It is a number that JavaScript reads without rounding.
  bool is_number = false;
  /// Only some IDs of its layout have it, so a table has no column for it.
  bool is_extra = false;
};

/// It points into its layout, which must outlive it.
struct DecodedId {
  std::string id;
  const Layout* layout = nullptr;
  std::optional<UnixMs> time;
  /// Within the millisecond, for a layout that counts more finely.
  std::optional<int> microsecond;
  std::vector<IdField> fields;
  /// All of the ID, from its high end down.
  std::vector<IdPart> parts;
  /// Reasons to doubt the time.
  std::vector<std::string> warnings;

  /// In UTC, as finely as the layout counts. Empty if it has no time.
  [[nodiscard]] std::string time_text() const;
};

IdField number_field(std::string_view name, const WideNumber& value);

/// Reads `id` by `layout`, which must suit its shape. Throws Error(invalid) if it does not fit.
DecodedId take_apart(const RawId& id, const Layout& layout);

/// For a number: whether take_apart would succeed.
bool can_take_apart(const RawId& id, const Layout& layout);

/// Only the time, without the cost of the rest. Empty if `id` has none or does not fit.
std::optional<UnixMs> time_of(const RawId& id, const Layout& layout);

/// Whether `id` fits `layout`, with a time at which it can have been made.
bool is_plausible(const RawId& id, const Layout& layout, UnixMs now);

/// Zero unless its variant is RFC 9562's.
int uuid_version(Uint128 uuid);

}  // namespace shorty
