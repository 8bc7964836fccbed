#pragma once

#include <optional>
#include <string_view>

#include "shorty/links/link_table.h"

namespace shorty {

/// The link with exactly this key, in whichever Unicode normal form it was typed.
std::optional<Link> find_exactly(LinkTable& links, std::string_view key);

/// For keys that were pasted or retyped. After a miss it tries without trailing punctuation, then
/// among aliases in any letter case.
std::optional<Link> find_forgivingly(LinkTable& links, std::string_view key);

/// Without what a sentence or a mail client leaves on the end of a URL.
std::string_view without_trailing_punctuation(std::string_view text);

}  // namespace shorty
