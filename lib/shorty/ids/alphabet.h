#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/ids/wide_number.h"

namespace shorty {

/// The digits in which an ID is written, lowest first. There are up to 64.
class Alphabet {
 public:
  enum class Case { exact, any };

  constexpr Alphabet(std::string_view digits, Case letter_case) : digits_(digits) {
    values_.fill(kNoDigit);
    for (std::size_t value = 0; value < digits.size(); ++value) {
      const auto digit = static_cast<unsigned char>(digits[value]);
      values_.at(digit) = static_cast<std::uint8_t>(value);
      if (letter_case == Case::any && digit > '9') values_.at(digit ^ 0x20U) = values_.at(digit);
    }
  }

  /// Empty if `text` has another character. It must be short enough to fit.
  [[nodiscard]] std::optional<WideNumber> read(std::string_view text) const;

  /// In `length` digits, or in as many as it takes if that is more.
  [[nodiscard]] std::string write(WideNumber number, std::size_t length) const;

 private:
  static constexpr std::uint8_t kNoDigit = 0xff;

  std::string_view digits_;
  std::array<std::uint8_t, 256> values_{};
};

/// Crockford's base 32, in the letter cases of ULIDs and of TypeIDs.
inline constexpr Alphabet kCrockford{"0123456789ABCDEFGHJKMNPQRSTVWXYZ", Alphabet::Case::any};
inline constexpr Alphabet kLowerCrockford{"0123456789abcdefghjkmnpqrstvwxyz",
                                          Alphabet::Case::exact};
inline constexpr Alphabet kHexDigits{"0123456789abcdef", Alphabet::Case::any};

}  // namespace shorty
