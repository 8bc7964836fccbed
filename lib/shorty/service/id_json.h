#pragma once

#include <string>

#include "shorty/base/json.h"
#include "shorty/ids/id_request.h"

// The JSON form of a request for IDs; see link_json.h.

namespace shorty {

inline constexpr std::int64_t kMaxIdsPerRequest = 10'000;

std::string to_json(const IdRequest& request);

/// Also refuses a count above kMaxIdsPerRequest.
IdRequest read_id_request(const Json& json);

}  // namespace shorty
