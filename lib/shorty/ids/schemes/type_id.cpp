#include "shorty/ids/schemes/type_id.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/ids/alphabet.h"

namespace shorty {

bool is_type_prefix(std::string_view prefix) {
  return prefix.size() <= kMaxTypePrefixLength && !prefix.starts_with('_') &&
         !prefix.ends_with('_') &&
         prefix.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string_view::npos;
}

void check_type_prefix(std::string_view prefix) {
  if (is_type_prefix(prefix)) return;
  fail(ErrorCode::invalid,
       "a TypeID's prefix is up to {} letters from a to z, with underscores between them, not {}",
       kMaxTypePrefixLength, quote(prefix));
}

std::string format_type_id(std::string_view prefix, Uint128 uuid) {
  return fmt::format("{}{}{}", prefix, prefix.empty() ? "" : "_",
                     kLowerCrockford.write({uuid}, kUlidLength));
}

}  // namespace shorty
