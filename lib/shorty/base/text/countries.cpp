#include "shorty/base/text/countries.h"

#include <unicode/locid.h>
#include <unicode/uloc.h>
#include <unicode/unistr.h>

#include <array>

#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kLetters = 26;

std::size_t place_of(std::string_view code) {
  return static_cast<std::size_t>(to_lower(code[0]) - 'a') * kLetters +
         static_cast<std::size_t>(to_lower(code[1]) - 'a');
}

}  // namespace

std::string_view country_code(std::string_view text) {
  static const auto codes = [] {
    std::array<std::string_view, kLetters * kLetters> all{};
    for (const char* const* code = uloc_getISOCountries(); *code != nullptr; ++code) {
      all.at(place_of(*code)) = *code;
    }
    // Kosovo has no code of ISO's own, but every country database uses this one.
    all.at(place_of("XK")) = "XK";
    return all;
  }();
  return text.size() == 2 && is_letter(text[0]) && is_letter(text[1]) ? codes.at(place_of(text))
                                                                      : "";
}

std::string country_name(std::string_view code) {
  icu::UnicodeString name;
  icu::Locale("", std::string(code).c_str()).getDisplayCountry(icu::Locale::getEnglish(), name);
  std::string text;
  return name.toUTF8String(text);
}

}  // namespace shorty
