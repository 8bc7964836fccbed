#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// Safe for a terminal, a log line or a tab-separated cell: control characters, direction
/// overrides and invalid UTF-8 are written as `\t`, `\x1b` or `\u202e`.
std::string escape_controls(std::string_view text);

/// A user's value for a message: escaped, shortened, and in single quotes. Of a database URL
/// with a password, only the scheme shows.
std::string quote(std::string_view text, int max_characters = 110);

/// The same for a file, whose name at the end must not be cut off.
inline std::string quote_path(std::string_view path) { return quote(path, 1024); }

/// Safe in HTML or XML, as text or as a quoted attribute.
std::string escape_markup(std::string_view text);

/// Writes each byte for which `must_encode` holds as `%XX`.
std::string percent_encode(std::string_view text, bool (*must_encode)(char));

/// Safe as a path segment or a query value: all but letters, digits and `-_.~` is encoded.
std::string encode_component(std::string_view text);

/// A `%` that is not followed by two hex digits stays as it is.
std::string percent_decode(std::string_view text);

}  // namespace shorty
