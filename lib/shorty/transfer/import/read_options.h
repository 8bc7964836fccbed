#pragma once

#include <optional>
#include <string>

#include "shorty/transfer/formats/cell_times.h"

namespace shorty {

/// How to read a file, where the file itself does not say.
struct ReadOptions {
  /// Owns the rows that name no owner.
  std::string user;
  /// Only this domain's links are read. Empty for all.
  std::string domain;
  /// One of ICU's names. Empty to detect it.
  std::string encoding;
  /// Empty to let the file's own dates settle it.
  std::optional<DateOrder> date_order;
  /// For times that name no zone. Empty for UTC, with a note that says so.
  std::optional<Zone> zone;
  /// With Zone::utc, how far ahead of UTC those times are.
  std::int64_t offset_ms = 0;
  /// Shares the live links of a file that is not shorty's own export.
  bool shared = false;
};

}  // namespace shorty
