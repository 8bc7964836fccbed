#pragma once

#include <string>

#include "shorty/base/json/json.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/ids/decoding/decoder.h"
#include "shorty/ids/id_request.h"

// The JSON forms of a request for IDs and of a decoded ID; see link_json.h.

namespace shorty {

inline constexpr std::int64_t kMaxIdsPerRequest = 10'000;

std::string to_json(const IdRequest& request);

/// Also refuses a count above kMaxIdsPerRequest.
IdRequest read_id_request(const Json& json);

/// Whether to add `bits`, or `digits` for a sharded ID, from which a page can draw the ID.
enum class IdParts { omitted, listed };

std::string to_json(const DecodedId& decoded, IdParts parts);

/// The same, for an object that gets more members.
void write_members(JsonWriter& json, const DecodedId& decoded, IdParts parts);

}  // namespace shorty
