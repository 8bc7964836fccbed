#pragma once

#include <string>

#include "shorty/base/json/json.h"
#include "shorty/ids/decoding/decoder.h"

namespace shorty {

/// The JSON reply to a request to scan a text for IDs. `options` holds what the server itself
/// knows. Throws Error(invalid).
std::string answer_scan_request(const Json& request, DecodeOptions options, UnixMs now);

}  // namespace shorty
