#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "shorty/base/net/ip_address.h"

namespace shorty {

/// A country database in MaxMind's format. Thread-safe.
class CountryDatabase {
 public:
  /// Reads and verifies the whole file. Throws Error(invalid) if it is missing, damaged or has no
  /// countries, or in a build without libmaxminddb.
  explicit CountryDatabase(std::string path);

  /// Reads the file again. Throws as the constructor does, and then keeps what it had.
  void reload();

  /// As country_code gives it; empty if it is unknown.
  [[nodiscard]] std::string_view country_of(const IpAddress& address) const;

 private:
  class Contents;

  const std::string path_;
  /// Tells a thread that its own pointer to the contents is out of date, without a lock.
  std::atomic<std::uint64_t> generation_{0};
  mutable std::mutex mutex_;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace shorty
