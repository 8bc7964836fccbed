#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shorty {

/// An IPv6 address, or an IPv4 address in its IPv4-mapped form.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  /// Dotted IPv4 in four decimal parts, or IPv6 without brackets or a zone.
  static std::optional<IpAddress> parse(std::string_view text);
  static IpAddress from_v4(std::uint32_t address);

  [[nodiscard]] std::optional<std::uint32_t> v4() const;
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] std::string to_string() const;

  /// With all but the first `bits` of the 128 cleared.
  [[nodiscard]] IpAddress prefix(int bits) const;

  bool operator==(const IpAddress&) const = default;
};

/// An address block such as `10.0.0.0/8`; a bare address is a block of one.
class IpNetwork {
 public:
  /// Throws Error(invalid).
  explicit IpNetwork(std::string_view cidr);

  [[nodiscard]] bool holds(const IpAddress& address) const {
    return address.prefix(bits_) == first_;
  }

 private:
  IpAddress first_;
  int bits_ = 128;
};

/// True for `localhost` and for loopback addresses, with or without brackets.
bool is_loopback_host(std::string_view host);

}  // namespace shorty
