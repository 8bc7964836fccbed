#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shorty {

// One URL, as people write it in a text.

bool starts_with_web_url(std::string_view text);

/// The length of the URL that starts a sentence's rest, without the punctuation after it. `marks`
/// are the Markdown marks that may end it here: `_` and `~` after they have opened, `|` in a table.
std::size_t bare_url_size(std::string_view text, std::string_view marks);

/// The same inside the parentheses of a Markdown link, where all punctuation is the URL's.
std::size_t destination_size(std::string_view text);

/// Replaces HTML's entities for ASCII.
std::string without_entities(std::string_view url);

/// Drops the backslashes with which Markdown escapes punctuation.
std::string without_backslashes(std::string_view url);

}  // namespace shorty
