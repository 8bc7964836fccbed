#include "shorty/links/urls/host.h"

#include <algorithm>

#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

bool is_forbidden(char c) { return c <= ' ' || c == 0x7F || contains("#%/:<>?@[\\]^|", c); }

/// One part of an IPv4 address: decimal, octal after `0`, or hex after `0x`.
std::optional<std::uint64_t> ipv4_number(std::string_view part) {
  if (part.starts_with("0x")) return part.size() == 2 ? 0 : parse_unsigned(part.substr(2), 16);
  return parse_unsigned(part, part.starts_with('0') ? 8 : 10);
}

bool looks_like_number(std::string_view label) {
  return is_digits(label) || (label.starts_with("0x") &&
                              label.find_first_not_of("0123456789abcdef", 2) == std::string::npos);
}

/// A host that ends in a number must be an IPv4 address, whose last part fills the bytes left.
bool is_name_or_ipv4(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  if (!looks_like_number(host.substr(host.rfind('.') + 1))) return true;
  const auto parts = split(host, '.');
  if (parts.size() > 4) return false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t bytes = i + 1 == parts.size() ? 4 - i : 1;
    const auto number = ipv4_number(parts[i]);
    if (!number || *number >> (8 * bytes) != 0) return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> browser_host(std::string_view host) {
  if (host.starts_with('[')) {
    const bool valid = host.ends_with(']') && contains(host, ':') &&
                       IpAddress::parse(host.substr(1, host.size() - 2));
    return valid ? std::optional(to_lower(host)) : std::nullopt;
  }
  std::optional<std::string> name = to_lower(percent_decode(host));
  if (!is_ascii(*name) || contains(*name, "xn--")) name = host_to_ascii(*name);
  if (!name || name->empty() || std::any_of(name->begin(), name->end(), is_forbidden) ||
      !is_name_or_ipv4(*name)) {
    return std::nullopt;
  }
  return name;
}

std::string plain_host(std::string_view host) {
  std::string plain = browser_host(host).value_or("");
  if (plain.ends_with('.')) plain.pop_back();
  return plain;
}

}  // namespace shorty
