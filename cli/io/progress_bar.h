#pragma once

#include <cstdint>
#include <string_view>

namespace shorty::cli {

/// Messages, and results on a terminal, do this before they are printed.
void clear_progress_bar();

/// One line on standard error that redraws itself. It shows only on a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// `share` is from 0 to 1.
  void show(double share, std::string_view label);
  /// For work whose end is not known.
  void show(std::string_view label);

  void clear() const {
    if (enabled_) clear_progress_bar();
  }

 private:
  const bool enabled_;
  std::int64_t next_draw_ms_ = 0;
};

}  // namespace shorty::cli
