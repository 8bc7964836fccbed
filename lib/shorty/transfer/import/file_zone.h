#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shorty/base/time/times.h"

namespace shorty {

/// The zone of the times in a file that name none. The C library has one zone for a whole process,
/// which a server cannot change for one import, so a named one is read from the system's database.
class FileZone {
 public:
  /// A name like `Europe/Zurich`, an offset, or `local`. Throws Error(invalid).
  explicit FileZone(std::string name);

  /// Empty if the calendar has no such time. Throws Error(invalid) if the zone's file ends before
  /// it.
  [[nodiscard]] std::optional<UnixMs> instant_of(const CivilTime& time) const;

  /// A name that means the same on another machine. Throws Error(invalid) if `local` has none.
  [[nodiscard]] std::string portable_name() const;

 private:
  struct Period {
    /// On the zone's own clocks. An hour that is skipped or repeated belongs to the period before.
    std::int64_t starts_at_ms = 0;
    std::int64_t offset_ms = 0;
  };

  bool read_periods(std::string_view file);

  std::string name_;
  std::vector<Period> periods_;
  /// Its clocks go on changing each year after the last period has started.
  bool keeps_changing_ = false;
};

}  // namespace shorty
