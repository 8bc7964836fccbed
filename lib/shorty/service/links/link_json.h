#pragma once

#include <string>

#include "shorty/base/json/json.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/service/operations.h"

// The JSON forms of links, shared by the API, its client and `--json`. Readers of requests refuse
// unknown fields; readers of replies skip them, so that a client works with a newer server.

namespace shorty {

/// Writes a link's members, so that a caller can add its own.
JsonWriter& write_link(JsonWriter& json, const LinkView& link);

std::string to_json(const LinkView& link);
std::string to_json(const LinkInput& input);
std::string to_json(const LinkPage& page);
std::string to_json(const LinkStats& stats);
std::string to_json(const Resolution& resolution);

LinkView read_link(const Json& json);
LinkInput read_link_input(const Json& json);
LinkPage read_link_page(const Json& json);
LinkStats read_link_stats(const Json& json);
Resolution read_resolution(const Json& json);

}  // namespace shorty
