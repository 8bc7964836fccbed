#pragma once

#include "shorty/http/routing/call.h"

namespace shorty {

/// Answers a signed-in visitor's miss with the nearest shared names and, on a page, an offer to
/// create the link. False, with nothing written, for anyone else.
bool send_helpful_miss(const Call& call, const ShortPath& path, const Error& miss,
                       Response& response);

}  // namespace shorty
