#pragma once

#include <cstdint>
#include <string_view>

namespace shorty::cli {

/// One line on standard error that redraws itself. It shows only on a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// `share` is from 0 to 1.
  void show(double share, std::string_view label);

  /// Call before anything else is printed.
  void clear();

 private:
  const bool enabled_;
  bool shown_ = false;
  std::int64_t next_draw_ms_ = 0;
};

}  // namespace shorty::cli
