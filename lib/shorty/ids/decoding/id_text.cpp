#include "shorty/ids/decoding/id_text.h"

#include <array>
#include <optional>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/ids/decoding/pasted_text.h"
#include "shorty/ids/schemes/uuid.h"

namespace shorty {
namespace {

constexpr std::array<std::string_view, 8> kThousandsSeparators{",", ".",      " ",      "'",
                                                               "’", "\u00a0", "\u2009", "\u202f"};

bool is_hex(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

std::string without(std::string_view text, char unwanted) {
  std::string rest(text);
  std::erase(rest, unwanted);
  return rest;
}

/// Of exactly 32 valid digits.
Uint128 parse_wide(std::string_view digits, int base) {
  const Uint128 half_range = base == 16 ? Uint128{1} << 64U : Uint128{10'000'000'000'000'000};
  return parse_unsigned(digits.substr(0, 16), base).value_or(0) * half_range +
         parse_unsigned(digits.substr(16), base).value_or(0);
}

std::optional<RawId> read_uuid(std::string_view text) {
  const bool has_hyphens =
      text.size() == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-';
  const std::string digits = has_hyphens ? without(text, '-') : std::string(text);
  if (digits.size() != 32 || !is_hex(digits)) return std::nullopt;
  return RawId{IdShape::uuid, parse_wide(digits, 16)};
}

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

RawId read_number(std::string_view digits, int base, std::string_view pasted) {
  if (base == 10 && digits.size() == kShardedDigits) {
    return {IdShape::sharded, parse_wide(digits, 10)};
  }
  if (const auto number = parse_unsigned(digits, base)) return {IdShape::number, *number};
  fail(ErrorCode::invalid, "{} is too large for an ID: 64 bits end at {}", quote(pasted),
       UINT64_MAX);
}

[[noreturn]] void refuse(std::string_view bare, std::string_view pasted) {
  if (bare.starts_with('-') && decimal_digits(bare.substr(1))) {
    fail(ErrorCode::invalid,
         "{} is negative, which no ID is; if it overflowed a signed column, add 2^64", quote(bare));
  }
  if (is_floating_point(bare)) {
    fail(ErrorCode::invalid,
         "{} has been rounded by a spreadsheet or another program, so its last digits are lost; "
         "copy the ID from its source again, as text",
         quote(bare));
  }
  fail(ErrorCode::invalid,
       "{} is not an ID: it is not a whole number, a UUID, or a URL that ends in one",
       quote(pasted));
}

}  // namespace

RawId parse_id(std::string_view text, std::string_view field) {
  if (is_digits(text)) return read_number(text, 10, text);
  const std::string unwrapped = unwrap_id(text, field);
  const std::string_view bare = unwrapped;
  if (const auto digits = decimal_digits(bare)) return read_number(*digits, 10, bare);
  if (const auto uuid = read_uuid(bare)) return *uuid;
  if (bare.starts_with("0x") || bare.starts_with("0X")) {
    // A BINARY(16) column is shown this way.
    const std::string digits = without(bare.substr(2), '_');
    if (const auto uuid = read_uuid(digits)) return *uuid;
    if (is_hex(digits)) return read_number(digits, 16, bare);
  }
  refuse(bare, contains(text, '"') ? bare : text);
}

std::string format_id(const RawId& id) {
  switch (id.shape) {
    case IdShape::uuid: return format_uuid(id.value);
    case IdShape::sharded: return fmt::format("{:032}", id.value);
    case IdShape::number: break;
  }
  return std::to_string(static_cast<std::uint64_t>(id.value));
}

}  // namespace shorty
