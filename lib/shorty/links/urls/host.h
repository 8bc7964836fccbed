#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shorty {

/// The name or address that a browser looks up for the host of a web URL, in lower-case ASCII, or
/// empty if browsers refuse the host. It follows the URL Standard's host parser, but leaves IP
/// addresses spelled as they are.
std::optional<std::string> browser_host(std::string_view host);

/// One spelling for all that name the same host: as browser_host, and without a trailing dot.
/// Empty text for what is no host.
std::string plain_host(std::string_view host);

}  // namespace shorty
