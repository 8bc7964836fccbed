#pragma once

#include <string_view>

namespace shorty {

// Creates on different nodes draw the positions of their events from one sequence, and commit in
// any order. So before a transaction draws any, it takes a shared advisory lock that is named after
// the sequence's last value. Such a lock stops nobody. It only shows a reader, in pg_locks, that
// positions above that value may still appear.

/// 0x5348 in the top 16 bits keeps these locks apart from others.
inline constexpr std::string_view kAnnouncePositions =
    "SELECT pg_advisory_xact_lock_shared((21320::bigint << 48) + "
    "coalesce(pg_sequence_last_value('shorty.events_position_seq'), 0))";

inline constexpr std::string_view kLowestOpenPosition =
    "SELECT min(((classid::bigint & 65535) << 32) + objid::bigint) FROM pg_locks WHERE locktype = "
    "'advisory' AND objsubid = 1 AND mode = 'ShareLock' AND classid::bigint >> 16 = 21320 AND "
    "database = (SELECT oid FROM pg_database WHERE datname = current_database())";

}  // namespace shorty
