#pragma once

#include "shorty/ids/allocation/id_store.h"

// The counters behind keys and `random` IDs have a floor that rises with the clock, so that a
// restored copy of a database starts above what the original went on to issue.
//
// A clock that was ahead leaves a counter stranded above its floor, where a copy would count
// through the same values. The floor is then lifted by whole years. Whole years, rather than the
// exact difference, make a copy that notices later agree with the original on where the floor is.

namespace shorty {

inline constexpr std::int64_t kFloorPerMs = 10;

/// The floor of the counter `name` at `now`, which is recorded. `taken` is how far it has counted,
/// and `capacity` how far it can.
std::int64_t advance_floor(IdTable& table, std::string_view name, std::int64_t taken,
                           std::int64_t capacity, UnixMs now);

/// For a copy of a database: puts every floor well above the original's, now and later.
/// `counters` are those that have a floor and have been used.
void put_floors_ahead(IdTable& copy, const std::vector<std::string>& counters, UnixMs now);

}  // namespace shorty
