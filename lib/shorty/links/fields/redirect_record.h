#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/links/link.h"

namespace shorty {

/// All that a visit needs to know of a link. A key's row, the cache and Redis all hold this.
struct RedirectRecord : Destination {
  std::int64_t link_id = 0;
};

/// A version, and then a line for each field that does not have its usual value.
std::string encode_record(const Destination& destination);
std::string encode_record(const Link& link);

/// Empty for text that this build would not have written, a later version's included.
std::optional<RedirectRecord> decode_record(std::int64_t link_id, std::string_view text);

}  // namespace shorty
