#include "shorty/ids/decoding/id_text.h"

#include <algorithm>
#include <array>
#include <optional>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/ids/schemes/type_id.h"
#include "shorty/ids/schemes/uuid.h"

namespace shorty {
namespace {

constexpr std::array<std::string_view, 8> kThousandsSeparators{",", ".",      " ",      "'",
                                                               "’", "\u00a0", "\u2009", "\u202f"};

std::string without(std::string_view text, char unwanted) {
  std::string rest(text);
  std::erase(rest, unwanted);
  return rest;
}

constexpr Alphabet kDecimalDigits{"0123456789", Alphabet::Case::exact};

/// Groups must be thousands, or India's pairs, so that two IDs on a line are not read as one.
std::optional<std::string> join_groups(std::string_view text, std::string_view separator) {
  std::string digits;
  for (int groups = 1;; ++groups) {
    const std::string_view group = text.substr(0, text.find(separator));
    if (!is_digits(group) || group.size() > 3) return std::nullopt;
    digits += group;
    if (group.size() == text.size()) {
      const bool may_be_fraction = separator == "." && groups == 2;
      return group.size() == 3 && !may_be_fraction ? std::optional(digits) : std::nullopt;
    }
    if (groups > 1 && group.size() < 2) return std::nullopt;
    text.remove_prefix(group.size() + separator.size());
  }
}

std::optional<std::string> decimal_digits(std::string_view text) {
  // JavaScript's BigInt and Java's long.
  if (text.ends_with('n') || text.ends_with('L')) text.remove_suffix(1);
  if (std::string digits = without(text, '_'); is_digits(digits)) return digits;
  for (const std::string_view separator : kThousandsSeparators) {
    if (auto digits = join_groups(text, separator)) return digits;
  }
  return std::nullopt;
}

/// Such as `1.05012E+18`, `1,05E+18` or `1050118621198921728.0`.
bool is_floating_point(std::string_view text) {
  const std::string lower = to_lower(text);
  std::string_view exponent = lower;
  std::string_view fraction = take_until(exponent, 'e');
  const bool has_exponent = contains(lower, 'e');
  const std::string_view whole =
      take_until(fraction, has_exponent && contains(fraction, ',') ? ',' : '.');
  if (!is_digits(whole)) return false;
  if (!has_exponent) return !fraction.empty() && without(fraction, '0').empty();
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  return (fraction.empty() || is_digits(fraction)) && is_digits(exponent);
}

/// The digits of `0x` hex, or nothing.
std::string hex_digits(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return {};
  const std::string digits = without(text.substr(2), '_');
  return is_hex(digits) ? digits : "";
}

std::optional<RawId> read_number(std::string_view digits, int base) {
  if (base == 10 && digits.size() == kShardedDigits) {
    return RawId{IdShape::sharded, kDecimalDigits.read(digits).value_or(WideNumber{})};
  }
  const auto number = parse_unsigned(digits, base);
  if (!number) return std::nullopt;
  return RawId{IdShape::number, {*number}};
}

bool fits_in(WideNumber value, const Layout& layout) {
  if (layout.parts.empty()) return value.high == 0;
  for (auto part = layout.parts.rbegin(); part != layout.parts.rend(); ++part) {
    if (value.take_low_bits(part->width) != 0 && part->name == kSignPart) return false;
  }
  return value == WideNumber{};
}

}  // namespace

bool is_hex(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
  });
}

std::optional<RawId> read_uuid(std::string_view text) {
  const bool has_hyphens =
      text.size() == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-';
  if (!has_hyphens && text.size() != 32) return std::nullopt;
  std::array<char, 32> digits{};
  std::size_t size = 0;
  for (const std::size_t group : {8U, 4U, 4U, 4U, 12U}) {
    size += text.copy(&digits.at(size), group);
    text.remove_prefix(std::min(group + (has_hyphens ? 1 : 0), text.size()));
  }
  const auto value = kHexDigits.read({digits.data(), size});
  if (!value) return std::nullopt;
  return RawId{IdShape::uuid, *value};
}

std::optional<RawId> read_numeric_id(std::string_view text) {
  if (is_digits(text)) return read_number(text, 10);
  if (auto uuid = read_uuid(text)) return uuid;
  if (const auto digits = decimal_digits(text)) return read_number(*digits, 10);
  // A BINARY(16) column is shown in hex.
  const std::string digits = hex_digits(text);
  return digits.size() == 32 ? read_uuid(digits) : read_number(digits, 16);
}

std::optional<RawId> read_spelled_id(std::string_view text, const Layout& layout, bool any_length) {
  const Spelling& spelling = layout.spelling;
  std::string_view prefix;
  if (const std::size_t joint = spelling.takes_prefix ? text.rfind('_') : 0;
      joint != 0 && joint != std::string_view::npos) {
    prefix = text.substr(0, joint);
    text.remove_prefix(joint + 1);
    if (!is_type_prefix(prefix)) return std::nullopt;
  }
  if (text.empty() || text.size() > spelling.length ||
      (text.size() < spelling.length && !any_length))
    return std::nullopt;
  std::optional<WideNumber> value = spelling.alphabet->read(text);
  if (!value || (spelling.padding_bits > 0 && value->take_low_bits(spelling.padding_bits) != 0) ||
      !fits_in(*value, layout)) {
    return std::nullopt;
  }
  return RawId{IdShape::spelled, *value, &layout, std::string(prefix)};
}

void refuse_bad_number(std::string_view text) {
  if (decimal_digits(text) || !hex_digits(text).empty()) {
    fail(ErrorCode::invalid, "{} is too large for an ID: 64 bits end at {}", quote(text),
         UINT64_MAX);
  }
  if (text.starts_with('-') && decimal_digits(text.substr(1))) {
    fail(ErrorCode::invalid,
         "{} is negative, which no ID is; if it overflowed a signed column, add 2^64", quote(text));
  }
  if (is_floating_point(text)) {
    fail(ErrorCode::invalid,
         "{} has been rounded by a spreadsheet or another program, so its last digits are lost; "
         "copy the ID from its source again, as text",
         quote(text));
  }
}

std::string format_id(const RawId& id) {
  switch (id.shape) {
    case IdShape::number: return std::to_string(static_cast<std::uint64_t>(id.value.low));
    case IdShape::uuid: return format_uuid(id.value.low);
    case IdShape::sharded: return fmt::format("{:032}", id.value.low);
    case IdShape::spelled: break;
  }
  const Spelling& spelling = id.spelled_as->spelling;
  if (spelling.takes_prefix) return format_type_id(id.prefix, id.value.low);
  WideNumber padded = id.value;
  padded.multiply_add(1U << spelling.padding_bits, 0);
  // A shortcode has no leading zeros.
  return spelling.alphabet->write(
      padded, spelling.proof == Spelling::Proof::plausible_time_and_site ? 1 : spelling.length);
}

}  // namespace shorty
