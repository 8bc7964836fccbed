#pragma once

#include <string>

namespace shorty {

/// The API's OpenAPI description: that of every endpoint, added to the asset `openapi.json`, which
/// describes the routes that are no endpoints.
const std::string& openapi_text();

}  // namespace shorty
