#pragma once

#include <string>
#include <string_view>

// The pages that a link's visitors see. They work without JavaScript. `prefix` is the path under
// which the server's routes are reached, and every other argument is plain text.

namespace shorty {

std::string not_found_page(std::string_view prefix);
std::string gone_page(std::string_view prefix, std::string_view cause);

/// `problem` is empty at first.
std::string password_page(std::string_view prefix, std::string_view problem);

/// For a bot at a link with a visit limit.
std::string withheld_page(std::string_view prefix);

/// `target` is empty if the link is protected.
std::string preview_page(std::string_view prefix, std::string_view short_url,
                         std::string_view target);

}  // namespace shorty
