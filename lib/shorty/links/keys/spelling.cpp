#include "shorty/links/keys/spelling.h"

#include <algorithm>

#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"

namespace shorty {
namespace {

/// 47 bits, which SQLite keeps in six bytes.
std::int64_t hash_of_skeleton(std::string_view text) {
  const std::uint64_t hash = lasting_hash(skeleton_of(text));
  return static_cast<std::int64_t>((hash ^ hash >> 47U) & 0x7FFF'FFFF'FFFFU);
}

std::string_view without_ascii_punctuation(std::string_view text) {
  return text.substr(0, text.find_last_not_of("/.,;:!)]>\"'") + 1);
}

std::string without_hyphens_and_styles(std::string_view folded) {
  constexpr char32_t kVariationSelector = 0xFE0F;
  std::string kept;
  while (!folded.empty()) {
    const std::string_view rest = folded;
    const char32_t c = take_code_point(folded);
    if (c != '-' && c != kVariationSelector) kept += rest.substr(0, rest.size() - folded.size());
  }
  return kept;
}

bool has_only_a_stray_tail(std::string_view stored, std::string_view typed) {
  return !stored.empty() && typed.starts_with(stored) && is_stray_tail(typed.substr(stored.size()));
}

}  // namespace

std::string skeleton_of(std::string_view text) {
  text = text.substr(0, text.find('&'));
  std::string kept;
  while (!text.empty()) {
    const std::string_view rest = text;
    if (is_ascii(rest.front())) {
      text.remove_prefix(1);
      if (is_letter(rest.front()) || is_digit(rest.front())) kept += to_lower(rest.front());
    } else if (const char32_t c = take_code_point(text); is_lasting_sign(c)) {
      kept += rest.substr(0, rest.size() - text.size());
    }
  }
  return is_ascii(kept) ? kept : fold_case(kept);
}

KeyPlace place_of(std::string_view key) {
  // Normalising can turn a sign and a mark into one sign, so it must come before any is dropped.
  const std::string normal = to_nfc(key.substr(0, key.find('&')));
  const std::string_view text = normal;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {hash_of_skeleton(text), 0};
  return {hash_of_skeleton(text.substr(0, slash)), hash_of_skeleton(text.substr(slash)) | 1};
}

bool is_stray_tail(std::string_view text) {
  if (const std::size_t tail = text.find('&');
      contains(text.substr(std::min(tail, text.size())), '=')) {
    text = text.substr(0, tail);
  }
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == kInvalidCodePoint) return false;
    if (c != '`' && c != '>' && !is_punctuation(c) && !is_invisible(c)) return false;
  }
  return true;
}

Closeness closeness(std::string_view stored, bool is_alias, std::string_view typed) {
  if (stored == typed) return Closeness::exact;
  const std::string normal = to_nfc(typed);
  if (stored == normal) return Closeness::normalised;
  if (stored == without_ascii_punctuation(typed) || stored == without_ascii_punctuation(normal)) {
    return Closeness::without_punctuation;
  }
  if (!is_alias) return has_only_a_stray_tail(stored, normal) ? Closeness::loose : Closeness::none;
  const std::string alias = fold_case(stored);
  const std::string folded = fold_case(typed);
  if (alias == folded) return Closeness::any_case;
  if (alias == without_ascii_punctuation(folded)) return Closeness::any_case_without_punctuation;
  return has_only_a_stray_tail(without_hyphens_and_styles(alias),
                               without_hyphens_and_styles(folded))
             ? Closeness::loose
             : Closeness::none;
}

}  // namespace shorty
