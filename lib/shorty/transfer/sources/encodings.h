#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace shorty {

/// The Unicode form that a file's first bytes show. Empty if they could be ASCII or any superset.
std::string unicode_form_of(std::string_view head);

/// The likeliest code page of text that is not UTF-8.
std::string code_page_of(std::string_view sample);

/// Turns bytes into UTF-8. They may arrive in pieces that are cut anywhere.
class Decoder {
 public:
  enum class BadBytes { replaced, refused };

  /// Throws Error(invalid) if ICU has no encoding of that name.
  Decoder(std::string encoding, BadBytes bad_bytes);

  /// Appends to `text`. False if it stopped at bytes that are refused.
  bool decode(std::string_view bytes, bool is_last, std::string& text);

  [[nodiscard]] const std::string& encoding() const { return encoding_; }

 private:
  std::string encoding_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
};

}  // namespace shorty
