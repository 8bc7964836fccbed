#include "shorty/transfer/formats/cell_values.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/transfer/formats/columns.h"

namespace shorty {
namespace {

/// Digits in groups of three, or of two and then three as in India, with one kind of separator.
std::optional<std::uint64_t> read_grouped(std::string_view text) {
  const std::size_t first = text.find_first_not_of("0123456789");
  if (first == std::string_view::npos) return parse_unsigned(text);
  if (first == 0 || first > 3 || text.front() == '0' || !contains(",. '", text[first])) return {};
  const std::vector<std::string_view> groups = split(text, text[first]);
  std::string digits(groups.front());
  for (std::size_t i = 1; i < groups.size(); ++i) {
    const bool indian = groups[i].size() == 2 && i + 1 < groups.size() && text[first] == ',';
    if (groups[i].size() != 3 && !indian) return std::nullopt;
    digits += groups[i];
  }
  return parse_unsigned(digits);
}

std::optional<std::uint64_t> read_scientific(std::string_view mantissa, std::string_view exponent) {
  const auto power = parse_unsigned(exponent.substr(exponent.starts_with('+') ? 1 : 0));
  const std::size_t point = std::min(mantissa.find_first_of(".,"), mantissa.size());
  std::string fraction(mantissa.substr(std::min(point + 1, mantissa.size())));
  if (!power || *power > 18 || point == 0 ||
      fraction.find_first_not_of('0', *power) != std::string_view::npos)
    return {};
  fraction.resize(*power, '0');
  return parse_unsigned(std::string(mantissa.substr(0, point)) + fraction);
}

/// With ASCII in place of typographic separators and full-width digits.
std::string plain_number(std::string_view cell) {
  std::string plain;
  while (!cell.empty()) {
    char32_t c = take_code_point(cell);
    if (c == 0xA0 || c == 0x2009 || c == 0x202F) c = ' ';
    if (c == 0x2019) c = '\'';
    if (c >= 0xFF01 && c <= 0xFF5E) c -= 0xFF01 - '!';
    plain += c < 0x80 ? to_lower(static_cast<char>(c)) : '?';
  }
  return plain;
}

std::optional<std::uint64_t> read_number(std::string_view text) {
  if (const std::size_t e = text.find('e'); e != std::string_view::npos) {
    return read_scientific(text.substr(0, e), text.substr(e + 1));
  }
  if (const auto number = read_grouped(text)) return number;
  const std::size_t point = text.find_last_of(".,");
  if (point == std::string_view::npos ||
      text.find_first_not_of('0', point + 1) != std::string_view::npos)
    return std::nullopt;
  return read_grouped(text.substr(0, point));
}

}  // namespace

bool means_nothing(std::string_view cell) {
  return cell.empty() ||
         (!is_digit(cell.front()) &&
          is_one_of(to_lower(cell), "- -- – — n/a na #n/a nan null \\n none never unlimited"));
}

std::optional<std::int64_t> read_count(std::string_view cell) {
  const auto number = is_digits(cell) ? parse_unsigned(cell) : read_number(plain_number(cell));
  if (!number || *number > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<bool> read_flag(std::string_view cell) {
  const std::string word = to_lower(trim(cell));
  if (is_one_of(word, "false no n f off 0 0.0 falsch faux falso")) return false;
  if (is_one_of(word, "true yes y t on x 1 1.0 wahr vrai verdadero")) return true;
  return std::nullopt;
}

std::vector<std::string> read_list(std::string_view cell, std::string_view separators) {
  const auto occurs = [&](char separator) { return contains(cell, separator); };
  const auto* const found = std::find_if(separators.begin(), separators.end(), occurs);
  std::vector<std::string> values;
  for (const auto value : split(cell, occurs('\n') || found == separators.end() ? '\n' : *found)) {
    if (!value.empty()) values.emplace_back(value);
  }
  return values;
}

std::string write_list(const std::vector<std::string>& values) {
  const auto has_bar = [](const std::string& value) { return contains(value, '|'); };
  return std::any_of(values.begin(), values.end(), has_bar) ? join(values, "\n") + '\n'
                                                            : join(values, "|");
}

}  // namespace shorty
