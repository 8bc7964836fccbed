#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// With padding, as HTTP's Basic scheme takes it.
std::string to_base64(std::string_view bytes);

/// The form for URLs and JSON Web Signatures: `-` and `_`, and no padding.
std::string to_base64url(std::string_view bytes);

}  // namespace shorty
