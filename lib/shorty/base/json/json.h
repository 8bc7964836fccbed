#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shorty {

inline constexpr std::size_t kMaxJsonDepth = 32;

/// A parsed JSON value. Numbers keep their digits, so that no ID is rounded.
struct Json {
  enum class Kind { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  /// A string's content, a number as written, or `true` or `false`.
  std::string text;
  /// The name that this value has in its object.
  std::string name;
  /// An array's elements or an object's members, in order.
  std::vector<Json> children;

  /// The object's member of that name, or null.
  [[nodiscard]] const Json* find(std::string_view member) const;
};

/// Throws Error(invalid) for bad syntax, bad UTF-8, or more than kMaxJsonDepth levels.
Json parse_json(std::string_view text);

}  // namespace shorty
