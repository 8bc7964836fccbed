#pragma once

#include <string>
#include <vector>

#include "shorty/ids/schemes/encrypted_counter.h"

namespace shorty {

/// Makes the short keys: 8 characters of `0-9a-zA-Z` that never repeat. An alias may already hold
/// one, so the caller takes another if storing it fails. Thread-safe; fails as RangeAllocator does.
class KeyGenerator {
 public:
  KeyGenerator(IdStore& store, const Clock& clock, std::int64_t range_size,
               RangeService* service = nullptr);

  [[nodiscard]] std::vector<std::string> take(std::size_t count);

 private:
  EncryptedCounter counter_;
};

}  // namespace shorty
