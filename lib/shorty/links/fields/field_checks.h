#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

// Each of these returns the value to store, or throws Error(invalid).

std::string accept_title(std::string_view title);
std::vector<std::string> accept_tags(const std::vector<std::string>& tags);
std::int64_t accept_redirect_status(std::int64_t status);
std::int64_t accept_visit_limit(std::int64_t limit);

/// As much of a title as fits the limit, in whole characters: for clients that send a page's own.
std::string clipped_title(std::string_view title);

/// The hash to store, or empty text for no password. Slow.
std::string accept_password(std::string_view password);

}  // namespace shorty
