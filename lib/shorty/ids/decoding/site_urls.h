#pragma once

#include <string_view>

#include "shorty/ids/decoding/id_text.h"

// What is known of the URLs of sites that show their IDs. A URL may lack its scheme.

namespace shorty {

LayoutHint hint_of_url(std::string_view url);

/// Whether `path` ends where the shortcode of an Instagram post begins.
bool leads_to_shortcode(std::string_view path);

/// The part that names the post, or else the last segment. `hint` is the URL's.
std::string_view id_in_url(std::string_view url, const LayoutHint& hint);

/// For the text that ends just before an ID: a Discord mention or emoji, or a LinkedIn URN.
LayoutHint hint_of_markup(std::string_view before);

}  // namespace shorty
