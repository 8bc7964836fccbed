#pragma once

#include <optional>

#include "shorty/ids/allocation/id_store.h"

// The rules by which processes divide time. A slot is what keeps two IDs of one millisecond apart:
// a datacenter and machine pair, for one. A span is recorded as taken before any ID in it is
// issued, and that alone makes IDs unique. Leases only spread processes over the slots.

namespace shorty {

/// A clock that is behind by no more than this is waited for.
inline constexpr std::int64_t kClockToleranceMs = 5 * kSecondMs;
inline constexpr std::int64_t kLeaseMs = 30 * kSecondMs;

/// The slots that one generator may use.
struct SlotClaim {
  int first_slot = 0;
  int slot_count = 1;
  /// A random number that tells this generator's lease from others.
  std::int64_t holder = 0;
};

struct Grant {
  int slot = 0;
  UnixMs start = 0;
  UnixMs end = 0;
};

/// Takes up to `length_ms` that nobody has had, at or after `earliest`. The start is in the future
/// if others have taken the time until then. Throws Error(unavailable) if the clock is behind by
/// more than kClockToleranceMs.
Grant take_span(IdTable& table, const SlotClaim& claim, UnixMs earliest, std::int64_t length_ms,
                UnixMs now);

/// Frees a grant from `unused_from` on, unless a later one stands behind it.
void return_span(IdTable& table, const Grant& grant, UnixMs unused_from, UnixMs now);

/// Takes or extends the lease of a slot, and returns that slot.
int renew_lease(IdTable& table, const SlotClaim& claim, UnixMs now);

/// Declares that `now` is right and that any later time on record came from a wrong clock. Spans
/// taken under that clock stay excluded. Returns how far ahead the record was.
std::int64_t accept_clock(IdTable& table, UnixMs now);

}  // namespace shorty
