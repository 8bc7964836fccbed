#pragma once

#include <string>
#include <string_view>

namespace shorty {

/// All that is kept of a visitor. The names are from a short fixed list, in static storage.
struct Visitor {
  bool is_bot = false;
  std::string_view browser;
  std::string_view system;
  /// An ISO code, or empty where it is unknown.
  std::string_view country;
  /// As in VisitCount.
  std::int64_t rule = 0;
};

/// Bots are crawlers, link previewers, scanners and monitors. Tools such as curl are not.
Visitor classify_visitor(std::string_view user_agent);

/// The lower-case host of a Referer header, or empty if it has none that is plausible. An IPv6
/// address is in its shortest form, in brackets.
std::string referrer_host(std::string_view referer);

}  // namespace shorty
