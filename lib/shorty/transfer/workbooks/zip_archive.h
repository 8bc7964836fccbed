#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "shorty/base/string_map.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {

/// For all parts of a workbook together, and again for the text of its cells.
inline constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{256} * 1024 * 1024;

/// These two throw Error(invalid).
[[noreturn]] void refuse_large_workbook();
[[noreturn]] void refuse_damaged_workbook(std::string_view cause);

/// The parts of a workbook, through minizip. Failures are thrown as Error(invalid).
class ZipArchive {
 public:
  /// Refuses one that unpacks past the limit, before it unpacks anything.
  explicit ZipArchive(const ByteSource& source);

  /// Names match in any letter case.
  [[nodiscard]] bool has(std::string_view name) const;
  /// Gives `take` the part in pieces, and nothing if there is none of that name.
  void read(std::string_view name, const std::function<void(std::string_view)>& take);

  /// Where minizip is in the source.
  struct Cursor {
    const ByteSource& source;
    std::uint64_t offset = 0;
  };

 private:
  Cursor cursor_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  /// Where each part is listed, by its name in lower case.
  StringMap<std::uint64_t> parts_;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace shorty
