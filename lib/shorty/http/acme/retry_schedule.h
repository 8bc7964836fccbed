#pragma once

#include <cstdint>
#include <string_view>

#include "shorty/base/error.h"
#include "shorty/base/time/clock.h"

namespace shorty {

/// The certificate authority said no, or asked for time.
class AcmeRefusal : public Error {
 public:
  enum class Kind {
    /// It cannot serve anyone now.
    outage,
    /// It will not serve this account or name. Authorities count these, and allow only a few.
    verdict,
  };

  AcmeRefusal(Kind of_kind, std::string message, std::int64_t wait_ms = 0)
      : Error(ErrorCode::unavailable, std::move(message)), kind(of_kind), retry_after_ms(wait_ms) {}

  Kind kind;
  std::int64_t retry_after_ms;
};

/// The wait that a Retry-After header asks for, in seconds or by a date. 0 if it is neither.
std::int64_t retry_after_ms(std::string_view header, UnixMs now);

/// When a certificate has a third of its lifetime left.
UnixMs renewal_time(UnixMs starts_at, UnixMs expires_at);

/// The pause after the `failures`-th failure in a row, counted from 1.
std::int64_t pause_after_ms(AcmeRefusal::Kind kind, int failures);

}  // namespace shorty
