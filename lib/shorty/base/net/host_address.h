#pragma once

#include "shorty/base/net/ip_address.h"

namespace shorty {

/// The IPv4 address of this host's first interface that is up, or 127.0.0.1 if it has no other.
IpAddress host_ipv4_address();

}  // namespace shorty
