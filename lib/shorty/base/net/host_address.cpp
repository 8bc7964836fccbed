#include "shorty/base/net/host_address.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include <memory>

namespace shorty {

IpAddress host_ipv4_address() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) first = nullptr;
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    const auto* socket_address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr);
    const IpAddress address = IpAddress::from_v4(ntohl(socket_address->sin_addr.s_addr));
    if ((entry->ifa_flags & IFF_UP) != 0 && !address.is_loopback()) return address;
  }
  return IpAddress::from_v4(INADDR_LOOPBACK);
}

}  // namespace shorty
