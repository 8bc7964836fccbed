#pragma once

#include <string_view>

#include "shorty/ids/decoding/decoder.h"

namespace shorty {

/// Reads an ID as people paste it: in quotes or brackets, with a trailing comma, in `0x` hex, with
/// digit separators, in a URL, as the `field` (such as `a.b`) of a JSON object, or as the only ID
/// in a line of text. Throws Error(invalid), naming the cause.
RawId parse_id(std::string_view text, const IdDecoder& decoder, UnixMs now,
               std::string_view field = "id");

}  // namespace shorty
