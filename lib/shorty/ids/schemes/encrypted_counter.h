#pragma once

#include <functional>
#include <optional>
#include <string>

#include "shorty/ids/allocation/range_allocator.h"
#include "shorty/ids/allocation/turnstile.h"
#include "shorty/ids/schemes/ff1.h"

namespace shorty {

/// A counter seen through FF1: numbers of `length` digits in `radix` that never repeat and tell
/// nothing of order or volume. The name is the tweak, so counters do not mirror each other.
/// Thread-safe; fails as RangeAllocator does.
class EncryptedCounter {
 public:
  struct Shape {
    unsigned radix;
    unsigned length;
  };

  EncryptedCounter(IdStore& store, const Clock& clock, const std::string& name, Shape shape,
                   std::int64_t range_size, RangeService* service = nullptr);

  /// Zero is skipped.
  void take(std::int64_t count, const std::function<void(std::uint64_t)>& sink);

 private:
  IdStore& store_;
  const std::string name_;
  const Shape shape_;
  RangeAllocator counter_;
  Turnstile turnstile_;
  std::optional<Ff1> cipher_;
};

}  // namespace shorty
