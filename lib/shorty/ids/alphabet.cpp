#include "shorty/ids/alphabet.h"

#include <algorithm>
#include <bit>

namespace shorty {

std::optional<WideNumber> Alphabet::read(std::string_view text) const {
  WideNumber number;
  // Ten digits fit in 64 bits, where the arithmetic is much quicker.
  for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 10))) {
    std::uint64_t gathered = 0;
    std::uint64_t range = 1;
    for (const char digit : text.substr(0, 10)) {
      const std::uint8_t value = values_[static_cast<unsigned char>(digit)];
      if (value == kNoDigit) return std::nullopt;
      gathered = gathered * digits_.size() + value;
      range *= digits_.size();
    }
    number.multiply_add(range, gathered);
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
