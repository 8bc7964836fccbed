#pragma once

#include <libpq-fe.h>

// libpq is loaded when it is first used. With the Kerberos, LDAP and TLS libraries behind it,
// linking it would nearly double the time of every command, those on SQLite too.

namespace shorty {

/// Throws Error(unavailable) if libpq is not installed, or is older than 14.
void* libpq_function(const char* name);

}  // namespace shorty

#define LIBPQ(name)                                                                          \
  ([] {                                                                                      \
    static const auto function = reinterpret_cast<decltype(&(name))>(libpq_function(#name)); \
    return function;                                                                         \
  }())
