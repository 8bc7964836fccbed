#include "shorty/http/acme/retry_schedule.h"

#include <algorithm>
#include <ctime>

#include "shorty/base/text/text.h"

namespace shorty {

std::int64_t retry_after_ms(std::string_view header, UnixMs now) {
  // The longest of Let's Encrypt's limits. A mistake must not stop renewals for good.
  constexpr std::int64_t kLongestS = 7 * kDayMs / kSecondMs;
  if (const auto seconds = parse_unsigned(header))
    return static_cast<std::int64_t>(std::min<std::uint64_t>(*seconds, kLongestS)) * kSecondMs;
  std::tm date{};
  if (strptime(std::string(header).c_str(), "%a, %d %b %Y %T GMT", &date) == nullptr) return 0;
  return std::clamp<std::int64_t>(timegm(&date) * kSecondMs - now, 0, kLongestS * kSecondMs);
}

UnixMs renewal_time(UnixMs starts_at, UnixMs expires_at) {
  return expires_at - (expires_at - starts_at) / 3;
}

std::int64_t pause_after_ms(AcmeRefusal::Kind kind, int failures) {
  // Let's Encrypt allows a name five failed proofs an hour.
  const bool is_counted = kind == AcmeRefusal::Kind::verdict;
  const std::int64_t longest_ms = is_counted ? 6 * kHourMs : 10 * kMinuteMs;
  std::int64_t pause_ms = is_counted ? kMinuteMs : kSecondMs;
  for (int i = 1; i < failures && pause_ms < longest_ms; ++i) pause_ms *= 3;
  return std::min(pause_ms, longest_ms);
}

}  // namespace shorty
