#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "shorty/base/time/clock.h"

namespace shorty {

/// A backup that is being written is named as its destination, with this and some letters added.
constexpr std::string_view kPartialMark = ".partial-";

struct BackupSummary {
  std::int64_t links = 0;
  std::int64_t bytes = 0;
};

/// Copies one moment of the database at `path`, which may be in use, to `destination`. That file
/// appears only when it is whole, checked and on disk. It may replace an earlier backup, but
/// nothing else. `writing_to` is told the name that the copy has until then.
BackupSummary back_up(const std::string& path, const std::string& destination, Clock& clock,
                      const std::function<void(const std::string&)>& writing_to);

}  // namespace shorty
