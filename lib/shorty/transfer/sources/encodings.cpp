#include "shorty/transfer/sources/encodings.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

std::int32_t length_of(std::string_view bytes) { return static_cast<std::int32_t>(bytes.size()); }

/// The detector's first choice among `candidates`, or empty. Its confidence runs up to 100.
std::string detect(std::string_view bytes, std::initializer_list<std::string_view> candidates,
                   int least_confidence) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), length_of(bytes), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    if (ucsdet_getConfidence(match, &status) < least_confidence) break;
    const char* name = ucsdet_getName(match, &status);
    if (std::find(candidates.begin(), candidates.end(), name) != candidates.end()) return name;
  }
  return {};
}

}  // namespace

std::string unicode_form_of(std::string_view head) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(head.data(), length_of(head), nullptr, &status);
  if (marked != nullptr) return marked;
  // The detector knows UTF-16 by Latin letters in its first 30 bytes, which a title may not have.
  constexpr std::size_t kPieceBytes = 30;
  std::string form;
  for (std::size_t at = 0; at < head.size() && form.empty(); at += kPieceBytes) {
    form = detect(head.substr(at, kPieceBytes), {"UTF-16LE", "UTF-16BE"}, 80);
  }
  return form;
}

std::string code_page_of(std::string_view sample) {
  // Other Latin code pages are left out, since the detector takes short Western files for them.
  const std::string name =
      detect(sample,
             {"ISO-8859-1", "windows-1252", "windows-1251", "KOI8-R", "ISO-8859-5", "ISO-8859-7",
              "windows-1253", "windows-1255", "windows-1256"},
             30);
  return name.empty() || name == "ISO-8859-1" ? "windows-1252" : name;
}

Decoder::Decoder(std::string encoding, BadBytes bad_bytes)
    : encoding_(std::move(encoding)), converter_(nullptr, ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  if (ucnv_countAliases(encoding_.c_str(), &status) > 0) {
    converter_.reset(ucnv_open(encoding_.c_str(), &status));
  }
  if (!converter_) {
    fail(ErrorCode::invalid,
         "the encoding {} is unknown; --encoding takes a name like utf-8, windows-1251 or "
         "shift_jis",
         quote(encoding_));
  }
  if (bad_bytes == BadBytes::refused) {
    ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  }
}

bool Decoder::decode(std::string_view bytes, bool is_last, std::string& text) {
  const char* next = bytes.data();
  icu::UnicodeString decoded(length_of(bytes), 0, 0);  // Empty, with room.
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    std::array<UChar, 512> units{};
    UChar* end = units.data();
    ucnv_toUnicode(converter_.get(), &end, units.data() + units.size(), &next,
                   bytes.data() + bytes.size(), nullptr, static_cast<UBool>(is_last), &status);
    decoded.append(units.data(), static_cast<std::int32_t>(end - units.data()));
  }
  decoded.toUTF8String(text);
  return U_SUCCESS(status) != 0;
}

}  // namespace shorty
