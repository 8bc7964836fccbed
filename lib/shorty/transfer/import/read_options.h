#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shorty/transfer/formats/cell_times.h"
#include "shorty/transfer/import/file_zone.h"

namespace shorty {

/// How to read a file, where the file itself does not say.
struct ReadOptions {
  /// Owns the rows that name no owner.
  std::string user;
  /// Only this domain's links are read. Empty for all.
  std::string domain;
  /// Of a workbook. Empty for the first that has links.
  std::string sheet;
  /// One of ICU's names. Empty to detect it.
  std::string encoding;
  /// Empty to let the file's own dates settle it.
  std::optional<DateOrder> date_order;
  /// For times that name no zone. Empty for UTC, with a note that says so.
  std::optional<FileZone> zone;
  /// Given to every link, besides its row's own.
  std::vector<std::string> tags;
  /// Sets the values of columns such as `utm_source` in the target.
  bool utm_columns = false;
  /// `user` is a member, whose rows can give no more than a create can.
  bool is_members = false;
  /// Shares the live links of a file that is not shorty's own export.
  bool shared = false;
};

}  // namespace shorty
