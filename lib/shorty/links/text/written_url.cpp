#include "shorty/links/text/written_url.h"

#include <algorithm>
#include <array>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

/// Those of writing without spaces, and the quotes and dashes that touch the next word.
bool parts_words(char32_t c) {
  const bool is_wide = (c >= 0x3000 && c <= 0x303F) || (c >= 0xFF00 && c <= 0xFF64);
  return (is_wide && is_punctuation(c)) ||
         std::u32string_view(U"“”„«»‹›—…").find(c) != std::u32string_view::npos;
}

bool starts_with_ending_entity(std::string_view text) {
  constexpr std::array<std::string_view, 9> kEntities{
      "&lt;", "&gt;", "&quot;", "&nbsp;", "&#160;", "&rdquo;", "&raquo;", "&mdash;", "&hellip;"};
  return std::any_of(kEntities.begin(), kEntities.end(),
                     [&](std::string_view entity) { return text.starts_with(entity); });
}

/// Tells a bracket that closes the URL's own from one that closes the text's.
class OpenBrackets {
 public:
  bool takes(char c) {
    if (const std::size_t kind = std::string_view("([{").find(c); kind < depths_.size())
      ++depths_.at(kind);
    const std::size_t kind = std::string_view(")]}").find(c);
    return kind >= depths_.size() || depths_.at(kind)-- > 0;
  }

 private:
  std::array<std::ptrdiff_t, 3> depths_{};
};

/// 0 for a name that is not known here.
std::uint64_t entity_code(std::string_view name) {
  if (name.starts_with("#x")) return parse_unsigned(name.substr(2), 16).value_or(0);
  if (name.starts_with('#')) return parse_unsigned(name.substr(1)).value_or(0);
  if (name == "amp") return U'&';
  if (name == "quot") return U'"';
  if (name == "apos") return U'\'';
  return name == "lt" ? U'<' : name == "gt" ? U'>' : U'\0';
}

bool is_escapable(char c) { return c > ' ' && c < 0x7F && !is_letter(c) && !is_digit(c); }

}  // namespace

bool starts_with_web_url(std::string_view text) {
  return equal_ignoring_case(text.substr(0, 7), "http://") ||
         equal_ignoring_case(text.substr(0, 8), "https://");
}

std::size_t bare_url_size(std::string_view text, std::string_view marks) {
  OpenBrackets brackets;
  std::size_t size = 0;
  for (std::string_view rest = text; !rest.empty() && !starts_with_ending_entity(rest);) {
    const char byte = rest.front();
    const char32_t c = take_code_point(rest);
    if (c == kInvalidCodePoint || is_control(c) || is_invisible(c) || parts_words(c) ||
        contains("<>\"`", byte) || (byte == '|' && contains(marks, byte)) ||
        !brackets.takes(byte)) {
      break;
    }
    if (contains(",;", byte) && starts_with_web_url(rest)) break;
    const bool may_trail = is_ascii(byte) ? contains(".,;:!?'*([\\", byte) || contains(marks, byte)
                                          : is_punctuation(c) || is_emoji(c);
    if (!may_trail) size = text.size() - rest.size();
  }
  return size;
}

std::size_t destination_size(std::string_view text) {
  std::size_t size = 0;
  for (std::ptrdiff_t depth = 0; size < text.size(); ++size) {
    const char c = text[size];
    if (static_cast<unsigned char>(c) <= ' ' || (c == ')' && depth-- == 0)) break;
    if (c == '(') ++depth;
    if (c == '\\' && size + 1 < text.size() && is_escapable(text[size + 1])) ++size;
  }
  return size;
}

std::string without_entities(std::string_view url) {
  constexpr std::size_t kLongestEntity = 10;
  std::string plain;
  while (!url.empty()) {
    const std::size_t end =
        url.front() == '&' ? url.substr(0, kLongestEntity).find(';') : std::string_view::npos;
    const std::string name = end == std::string_view::npos ? "" : to_lower(url.substr(1, end - 1));
    const std::uint64_t code = entity_code(name);
    const bool is_entity = code > 0 && code < 0x80;
    plain += is_entity ? static_cast<char>(code) : url.front();
    url.remove_prefix(is_entity ? end + 1 : 1);
  }
  return plain;
}

std::string without_backslashes(std::string_view url) {
  std::string plain;
  for (std::size_t i = 0; i < url.size(); ++i) {
    if (url[i] == '\\' && i + 1 < url.size() && is_escapable(url[i + 1])) ++i;
    plain += url[i];
  }
  return plain;
}

}  // namespace shorty
