#include "shorty/ids/alphabet.h"

#include <algorithm>
#include <bit>

namespace shorty {

std::optional<WideNumber> Alphabet::read(std::string_view text) const {
  WideNumber number;
  for (const char digit : text) {
    const std::uint8_t value = values_[static_cast<unsigned char>(digit)];
    if (value == kNoDigit) return std::nullopt;
    number.multiply_add(digits_.size(), value);
  }
  return number;
}

std::string Alphabet::write(WideNumber number, std::size_t length) const {
  const std::size_t radix = digits_.size();
  std::string text;
  text.reserve(length);
  while (text.size() < length || number != WideNumber{}) {
    text += digits_[std::has_single_bit(radix)
                        ? static_cast<std::size_t>(number.take_low_bits(std::countr_zero(radix)))
                        : number.divide(radix)];
  }
  std::reverse(text.begin(), text.end());
  return text;
}

}  // namespace shorty
