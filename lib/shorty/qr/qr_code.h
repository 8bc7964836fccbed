#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

inline constexpr std::int64_t kMaxQrPixels = 4096;

/// How text draws a code, which must show dark on light to scan everywhere.
enum class QrInk {
  /// Escape sequences paint it black on white, whatever the terminal's own colours.
  painted,
  /// No escape sequences: for light text on a dark background, or the reverse.
  light,
  dark,
};

/// The QR code of a URL, with the blank margin that scanners need.
class QrCode {
 public:
  /// Throws Error(invalid) if the URL is too long for any code.
  explicit QrCode(std::string_view url);

  /// Modules on a side, which is also the columns that text() fills.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// An image with so many pixels on a side, or else 600 or a little more. These throw
  /// Error(invalid) for fewer pixels than modules.
  [[nodiscard]] std::string svg(std::optional<std::int64_t> pixels = {}) const;
  [[nodiscard]] std::string png(std::optional<std::int64_t> pixels = {}) const;

  /// Lines of block characters, each two modules high.
  [[nodiscard]] std::string text(QrInk ink) const;

 private:
  [[nodiscard]] bool is_dark(std::size_t x, std::size_t y) const {
    return x < size_ && y < size_ && dark_[y * size_ + x];
  }

  std::size_t size_ = 0;
  std::vector<bool> dark_;
};

}  // namespace shorty
