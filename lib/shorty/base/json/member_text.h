#pragma once

#include <string_view>

#include "shorty/base/json/json.h"

namespace shorty {

/// A member's text, or empty text if it has none: for another party's objects, which may lack
/// anything.
inline std::string_view text_of(const Json& object, std::string_view member) {
  const Json* value = object.find(member);
  return value != nullptr ? std::string_view(value->text) : std::string_view();
}

}  // namespace shorty
