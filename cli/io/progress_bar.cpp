#include "cli/io/progress_bar.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <string>

#include "cli/settings/environment.h"
#include "shorty/base/time/clock.h"

namespace shorty::cli {

namespace {

std::atomic<bool> bar_is_shown{false};

}  // namespace

ProgressBar::ProgressBar() : enabled_(isatty(STDERR_FILENO) == 1 && variable("TERM") != "dumb") {}

void ProgressBar::show(double share, std::string_view label) {
  constexpr int kWidth = 30;
  if (!enabled_) return;
  const std::string filled(static_cast<std::size_t>(std::lround(share * kWidth)), '#');
  show(fmt::format("[{:-<{}}] {:3.0f}% {}", filled, kWidth, share * 100, label));
}

void ProgressBar::show(std::string_view label) {
  constexpr std::int64_t kRedrawMs = 100;
  if (!enabled_ || system_clock().steady_ms() < next_draw_ms_) return;
  next_draw_ms_ = system_clock().steady_ms() + kRedrawMs;
  std::string line(label);
  // A line that wraps cannot be redrawn.
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line = line.substr(0, size.ws_col - 1U);
  }
  std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
  bar_is_shown = true;
}

void clear_progress_bar() {
  if (bar_is_shown.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace shorty::cli
