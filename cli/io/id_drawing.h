#pragma once

#include <string>
#include <string_view>

#include "cli/io/output.h"
#include "shorty/ids/decoding/id_parts.h"

namespace shorty::cli {

/// What a drawing says besides the ID. Each may be empty.
struct IdRemarks {
  std::string place;
  std::string_view other_fits;
};

/// For a terminal: an ID's times, age, fields and warnings, then a drawing of its bits or digits.
void draw_id(Output& output, const DecodedId& decoded, const IdRemarks& remarks, UnixMs now);

/// In RFC 3339, with the local offset. Empty if the ID has no time.
std::string local_time_text(const DecodedId& decoded);

}  // namespace shorty::cli
