#include "shorty/base/text/unicode.h"
#include "shorty/links/alias.h"
#include "shorty/links/lookup.h"
#include "shorty/links/urls/base_url.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const BaseUrl base("https://sho.example");
  const std::string_view typed = as_text(data, size);
  const auto alias = accepted([&] { return accept_alias(typed); });
  if (!alias) return 0;
  require(*alias == to_nfc(typed), "an alias is only normalised");
  require(accepted([&] { return accept_alias(*alias); }) == alias,
          "a stored alias is accepted as it is");
  require(base.split_pasted(base.short_url(*alias)).key == *alias,
          "its short URL leads back to it");
  require(without_trailing_punctuation(*alias) == *alias, "a forgiving lookup does not shorten it");
  require(fold_case(typed) == fold_case(*alias), "both normal forms fold alike");
  return 0;
}

}  // namespace shorty::fuzz
