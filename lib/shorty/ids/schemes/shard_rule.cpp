#include "shorty/ids/schemes/shard_rule.h"

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {

ShardRule::ShardRule(std::string_view text) {
  std::string_view size = text;
  const std::string_view kind = take_until(size, ':');
  by_range_ = kind == "range";
  size_ = parse_unsigned(size).value_or(0);
  if ((!by_range_ && kind != "mod") || size_ == 0) {
    fail(ErrorCode::invalid, "{} is no way to shard; use mod:N or range:N, with N above 0",
         quote(text));
  }
}

}  // namespace shorty
