#pragma once

#include <string>
#include <string_view>

#include "shorty/ids/uint128.h"

namespace shorty {

inline constexpr int kShardedDigits = 32;

enum class IdShape { number, uuid, sharded };

/// An ID without its wrapping. One of the shape `number` fits in 64 bits.
struct RawId {
  IdShape shape = IdShape::number;
  Uint128 value = 0;

  bool operator==(const RawId&) const = default;
};

/// Reads an ID as people paste it: in quotes or brackets, with a trailing comma, in `0x` hex, with
/// digit separators, at the end of a URL, or as the `field` (such as `a.b`) of a JSON object.
/// Throws Error(invalid), naming the cause.
RawId parse_id(std::string_view text, std::string_view field = "id");

/// The usual form, which parse_id reads back.
std::string format_id(const RawId& id);

}  // namespace shorty
