#include "shorty/base/net/ip_address.h"

#include <arpa/inet.h>

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr int kV4PrefixBits = 96;
constexpr std::size_t kV4Offset = 12;

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (contains(text, '\0')) return std::nullopt;
  const std::string terminated(text);
  IpAddress address = from_v4(0);
  if (inet_pton(AF_INET, terminated.c_str(), &address.bytes[kV4Offset]) == 1 ||
      inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) {
    return address;
  }
  return std::nullopt;
}

IpAddress IpAddress::from_v4(std::uint32_t address) {
  IpAddress mapped;
  mapped.bytes[10] = mapped.bytes[11] = 0xFF;
  for (std::size_t i = mapped.bytes.size(); i > kV4Offset; --i, address >>= 8U) {
    mapped.bytes.at(i - 1) = static_cast<std::uint8_t>(address);
  }
  return mapped;
}

std::optional<std::uint32_t> IpAddress::v4() const {
  if (prefix(kV4PrefixBits) != from_v4(0)) return std::nullopt;
  std::uint32_t address = 0;
  for (std::size_t i = kV4Offset; i < bytes.size(); ++i) address = address << 8U | bytes.at(i);
  return address;
}

bool IpAddress::is_loopback() const {
  if (const auto address = v4()) return *address >> 24U == 127;
  return prefix(127) == IpAddress() && bytes.back() == 1;
}

std::string IpAddress::to_string() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const bool is_v4 = v4().has_value();
  inet_ntop(is_v4 ? AF_INET : AF_INET6, &bytes.at(is_v4 ? kV4Offset : 0), text.data(), text.size());
  return text.data();
}

IpAddress IpAddress::prefix(int bits) const {
  IpAddress masked = *this;
  for (std::uint8_t& byte : masked.bytes) {
    byte &= static_cast<std::uint8_t>(0xFF00U >> static_cast<unsigned>(std::clamp(bits, 0, 8)));
    bits -= 8;
  }
  return masked;
}

IpNetwork::IpNetwork(std::string_view cidr) {
  std::string_view length = cidr;
  const auto address = IpAddress::parse(take_until(length, '/'));
  const int skipped_bits = contains(cidr, ':') ? 0 : kV4PrefixBits;
  const auto most_bits = static_cast<std::uint64_t>(128 - skipped_bits);
  const auto bits = contains(cidr, '/') ? parse_unsigned(length) : most_bits;
  if (!address || !bits || *bits > most_bits) {
    fail(ErrorCode::invalid, "{} is not an address or a block such as 10.0.0.0/8", quote(cidr));
  }
  bits_ = skipped_bits + static_cast<int>(*bits);
  first_ = address->prefix(bits_);
}

bool is_loopback_host(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto address = IpAddress::parse(host);
  return address ? address->is_loopback() : equal_ignoring_case(host, "localhost");
}

}  // namespace shorty
