#include "shorty/links/link_errors.h"

#include "shorty/base/text/escape.h"
#include "shorty/base/time/times.h"

namespace shorty {

Error no_such_link(std::string_view key) {
  return {ErrorCode::not_found, fmt::format("there is no link {}", quote(key))};
}

Error link_not_live(const Link& link, LinkState state) {
  const auto error = [&](ErrorCode code, std::string_view cause) {
    return Error(code, fmt::format("the link {} {}", quote(link.key()), cause));
  };
  switch (state) {
    case LinkState::expired:
      return error(ErrorCode::gone, "expired at " + format_time(link.expires_at.value_or(0)));
    case LinkState::used_up: return error(ErrorCode::gone, "has used up its visits");
    case LinkState::disabled: return error(ErrorCode::gone, "is disabled");
    case LinkState::deleted: return no_such_link(link.key());
    default: return error(ErrorCode::not_found, "has not started yet");
  }
}

}  // namespace shorty
