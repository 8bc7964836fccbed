#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shorty {

inline constexpr std::size_t kMaxParts = 32;
/// cpp-httplib matches a name with a backtracking pattern, which takes seconds for a long one.
inline constexpr std::size_t kMaxPartNameBytes = 200;

bool is_multipart_form(std::string_view content_type);

struct Multipart {
  std::string content_type;
  std::string body;
};

/// The form in the one spelling that every cpp-httplib reads: the boundary is the type's only
/// parameter, and each part's head holds only its name, in quotes. Empty if the body is no
/// multipart form, or is over a limit.
std::optional<Multipart> plain_multipart(std::string_view content_type, std::string_view body);

}  // namespace shorty
