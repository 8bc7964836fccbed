#include "shorty/qr/qr_code.h"

#include <png.h>
#include <qrencode.h>

#include <array>
#include <memory>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kMarginModules = 4;
constexpr std::size_t kLeastImagePixels = 600;

std::size_t image_side(std::size_t modules, std::optional<std::int64_t> pixels) {
  if (!pixels) return (kLeastImagePixels + modules - 1) / modules * modules;
  return static_cast<std::size_t>(parse_integer("the size of this code", std::to_string(*pixels),
                                                static_cast<std::int64_t>(modules), kMaxQrPixels));
}

}  // namespace

QrCode::QrCode(std::string_view url) {
  // Scanners guess at the encoding of any other byte, and often guess wrong.
  const std::string ascii = percent_encode(url, [](char c) { return !is_ascii(c); });
  const std::unique_ptr<QRcode, void (*)(QRcode*)> code(
      QRcode_encodeString8bit(ascii.c_str(), 0, QR_ECLEVEL_M), QRcode_free);
  if (!code) fail(ErrorCode::invalid, "a QR code cannot hold a URL of {} bytes", ascii.size());
  const auto width = static_cast<std::size_t>(code->width);
  size_ = width + 2 * kMarginModules;
  dark_.resize(size_ * size_);
  for (std::size_t y = 0; y < width; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      dark_[(y + kMarginModules) * size_ + x + kMarginModules] =
          (code->data[y * width + x] & 1U) != 0;
    }
  }
}

std::string QrCode::svg(std::optional<std::int64_t> pixels) const {
  std::string path;
  for (std::size_t y = 0; y < size_; ++y) {
    for (std::size_t x = 0; x < size_; ++x) {
      const std::size_t start = x;
      while (is_dark(x, y)) ++x;
      if (x > start) path += fmt::format("M{0} {1}h{2}v1h-{2}z", start, y, x - start);
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}" viewBox="0 0 {1} {1}" )"
      R"(shape-rendering="crispEdges"><rect width="{1}" height="{1}" fill="#fff"/>)"
      "<path d=\"{2}\"/></svg>\n",
      image_side(size_, pixels), size_, path);
}

std::string QrCode::png(std::optional<std::int64_t> pixels) const {
  const std::size_t side = image_side(size_, pixels);
  // A module has a whole number of pixels, so that every edge is sharp. The margin takes the rest.
  const std::size_t scale = side / size_;
  const std::size_t spare = side % size_ / 2;
  std::vector<png_byte> shades(side * side);
  for (std::size_t y = spare; y < side; ++y) {
    for (std::size_t x = spare; x < side; ++x) {
      shades[y * side + x] = is_dark((x - spare) / scale, (y - spare) / scale) ? 1 : 0;
    }
  }
  constexpr std::array<png_byte, 2> kWhiteAndBlack{255, 0};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = image.height = static_cast<png_uint_32>(side);
  image.format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP;
  image.colormap_entries = kWhiteAndBlack.size();
  // The file has one bit a pixel, so a byte for each is ample.
  std::string file(shades.size(), '\0');
  png_alloc_size_t bytes = file.size();
  if (png_image_write_to_memory(&image, file.data(), &bytes, 0, shades.data(), 0,
                                kWhiteAndBlack.data()) == 0) {
    fail(ErrorCode::unavailable, "cannot make the PNG image: {}", &image.message[0]);
  }
  file.resize(bytes);
  return file;
}

std::string QrCode::text(QrInk ink) const {
  constexpr std::array<std::string_view, 4> kBlocks{" ", "▄", "▀", "█"};
  const auto is_inked = [&](std::size_t x, std::size_t y) {
    return is_dark(x, y) != (ink == QrInk::light);
  };
  std::string lines;
  for (std::size_t y = 0; y < size_; y += 2) {
    // Themes redefine the first sixteen colours, but leave these two alone.
    if (ink == QrInk::painted) lines += "\x1b[38;5;16;48;5;231m";
    for (std::size_t x = 0; x < size_; ++x) {
      lines += kBlocks.at((is_inked(x, y) ? 2U : 0U) + (is_inked(x, y + 1) ? 1U : 0U));
    }
    lines += ink == QrInk::painted ? "\x1b[0m\n" : "\n";
  }
  return lines;
}

}  // namespace shorty
