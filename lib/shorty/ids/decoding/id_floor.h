#pragma once

#include "shorty/ids/decoding/id_text.h"

namespace shorty {

/// The lowest ID that `time` can have, so that every ID made then or later is at least this. For
/// `uuid` and `typeid` it is of version 7. Throws Error(invalid) if the layout cannot hold that
/// time, or if its IDs are not in time order.
RawId floor_id(const Layout& layout, UnixMs time);

}  // namespace shorty
