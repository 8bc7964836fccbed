#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shorty {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
constexpr bool contains(std::string_view text, char c) {
  return text.find(c) != std::string_view::npos;
}

bool is_ascii(std::string_view text);

/// True for one or more ASCII digits.
bool is_digits(std::string_view text);

/// These two know ASCII letters only; see unicode.h for the rest.
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Without surrounding ASCII white space.
std::string_view trim(std::string_view text);

/// The parts between separators, empty ones included. Empty text has no parts.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Removes and returns what precedes the first `separator`, which is dropped; else all of `text`.
std::string_view take_until(std::string_view& text, char separator);

/// Digits of `base` and nothing else: no sign, prefix or space. Empty on overflow.
std::optional<std::uint64_t> parse_unsigned(std::string_view text, int base = 10);

/// A decimal number from `min` to `max`. Throws Error(invalid), naming `what`.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t min,
                           std::int64_t max);

/// As contains, in time that grows only with the sum of the lengths, whatever the texts repeat.
bool contains_long(std::string_view text, std::string_view part);

/// FNV-1a. Its results are stored, so it can never change.
constexpr std::uint64_t lasting_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

}  // namespace shorty
