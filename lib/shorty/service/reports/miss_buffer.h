#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "shorty/links/urls/base_url.h"
#include "shorty/service/store.h"

namespace shorty {

/// Sums the visits that found no link, in bounded memory. Thread-safe, and each event loop has sums
/// of its own.
class MissBuffer {
 public:
  MissBuffer();
  ~MissBuffer();

  /// Never waits for the store. When it is full, the rarer keys give up their names.
  void add(std::int64_t domain_id, const ShortPath& path, std::string_view user_agent);

  /// Throws Error(unavailable) if the store fails, and then those misses are not counted.
  void flush(Store& store, UnixMs now);

 private:
  struct Slots;

  const std::unique_ptr<Slots> slots_;
};

}  // namespace shorty
