#pragma once

#include <string>

#include "shorty/base/json/json.h"

namespace shorty {

/// Appends a value on one line.
void append_json(std::string& out, const Json& value);

/// A value that append_json writes as this very text, which must be JSON.
inline Json verbatim_json(std::string text) { return {Json::Kind::number, std::move(text)}; }

}  // namespace shorty
