#include "shorty/base/text/unicode.h"
#include "shorty/links/keys/alias.h"
#include "shorty/links/keys/lookup.h"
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
  require(cache_names(base.split_pasted(base.short_url(*alias))).whole == *alias,
          "its short URL leads back to it");
  const std::string pasted = std::string(typed) + "\u3002&a=b";
  require(closeness(*alias, true, pasted) != Closeness::none, "it is found with a stray tail");
  require(place_of(pasted).stem == place_of(*alias).stem &&
              place_of(pasted).branch == place_of(*alias).branch,
          "both are in one place");
  require(fold_case(typed) == fold_case(*alias), "both normal forms fold alike");
  return 0;
}

}  // namespace shorty::fuzz
