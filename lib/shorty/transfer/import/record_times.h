#pragma once

#include "shorty/transfer/formats/records.h"
#include "shorty/transfer/import/read_options.h"

namespace shorty {

/// Turns one file's cells into instants.
class RecordTimes {
 public:
  RecordTimes(const LookAhead& file, const ReadOptions& options, Notes& notes)
      : file_(file), options_(options), notes_(notes), order_(options.date_order) {}

  /// Reads the whole file ahead the first time that a record's day and month could be either way
  /// round. Throws Error(invalid) if the file does not settle it.
  void settle_order_for(const Record& record);

  /// Empty if the cell holds no time. Throws Error(invalid) for one that cannot be read.
  std::optional<UnixMs> read(const Record& record, Field field);

 private:
  std::optional<UnixMs> instant_of(SpelledTime time, Field field);

  const LookAhead& file_;
  const ReadOptions& options_;
  Notes& notes_;
  std::optional<DateOrder> order_;
};

}  // namespace shorty
