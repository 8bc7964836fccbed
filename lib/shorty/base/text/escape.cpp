#include "shorty/base/text/escape.h"

#include <fmt/core.h>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

bool rearranges_text(char32_t c) {
  return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/// A misplaced database URL would otherwise be repeated in an error.
std::string_view before_password(std::string_view text) {
  for (const std::string_view scheme :
       {"postgresql:", "postgres:", "redis:", "rediss:", "redis+sentinel:"}) {
    const std::size_t at = text.find(scheme);
    if (at != std::string_view::npos && (contains(text, '@') || contains(text, "password="))) {
      return text.substr(0, at + scheme.size());
    }
  }
  return text;
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    if (text.front() >= ' ' && text.front() <= '~') {
      escaped += text.front();
      text.remove_prefix(1);
      continue;
    }
    const std::string_view rest = text;
    const char32_t c = take_code_point(text);
    const std::string_view bytes = rest.substr(0, rest.size() - text.size());
    if (c == '\t') {
      escaped += "\\t";
    } else if (c == '\n') {
      escaped += "\\n";
    } else if (c == '\r') {
      escaped += "\\r";
    } else if (c == kInvalidCodePoint || c < 0x80) {
      for (const char byte : bytes) escaped += "\\x" + to_hex({&byte, 1});
    } else if (is_control(c) || rearranges_text(c)) {
      escaped += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
    } else {
      escaped += bytes;
    }
  }
  return escaped;
}

std::string quote(std::string_view text, int max_characters) {
  std::string_view shown = before_password(text);
  std::string_view rest = shown;
  for (int i = 0; i < max_characters && !rest.empty(); ++i) take_code_point(rest);
  shown.remove_suffix(rest.size());
  return "'" + escape_controls(shown) + (shown.size() == text.size() ? "'" : "...'");
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string percent_encode(std::string_view text, bool (*must_encode)(char)) {
  std::string encoded;
  encoded.reserve(text.size());
  for (const char c : text) {
    if (must_encode(c)) {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    } else {
      encoded += c;
    }
  }
  return encoded;
}

std::string encode_component(std::string_view text) {
  return percent_encode(
      text, [](char c) { return !is_letter(c) && !is_digit(c) && !contains("-_.~", c); });
}

std::string percent_decode(std::string_view text) {
  if (!contains(text, '%')) return std::string(text);
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' && i + 2 < text.size()
                          ? parse_unsigned(text.substr(i + 1, 2), 16)
                          : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

}  // namespace shorty
