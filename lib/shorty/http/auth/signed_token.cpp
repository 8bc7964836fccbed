#include "shorty/http/auth/signed_token.h"

#include "shorty/base/error.h"

#ifdef SHORTY_OIDC

#include <cjose/cjose.h>

#include <memory>

#include "shorty/base/json/json_text.h"
#include "shorty/base/json/member_text.h"
#include "shorty/base/text/escape.h"

namespace shorty {
namespace {

/// Empty for an algorithm that is refused. With `none` or a shared secret, others than the provider
/// could sign.
std::string_view key_type_for(std::string_view algorithm) {
  if (algorithm.size() != 5) return {};
  if (!algorithm.ends_with("256") && !algorithm.ends_with("384") && !algorithm.ends_with("512"))
    return {};
  if (algorithm.starts_with("RS") || algorithm.starts_with("PS")) return "RSA";
  return algorithm.starts_with("ES") ? "EC" : "";
}

std::string header_field(cjose_jws_t* token, const char* name) {
  const char* value = cjose_header_get(cjose_jws_get_protected(token), name, nullptr);
  return value != nullptr ? value : "";
}

bool may_have_signed(const Json& key, std::string_view algorithm, std::string_view key_id) {
  const auto is_absent_or = [&](std::string_view member, std::string_view value) {
    return key.find(member) == nullptr || text_of(key, member) == value;
  };
  return text_of(key, "kty") == key_type_for(algorithm) && is_absent_or("alg", algorithm) &&
         is_absent_or("use", "sig") && (key_id.empty() || text_of(key, "kid") == key_id);
}

bool has_signed(const Json& key, cjose_jws_t* token) {
  std::string text;
  append_json(text, key);
  const std::unique_ptr<cjose_jwk_t, bool (*)(cjose_jwk_t*)> imported(
      cjose_jwk_import(text.data(), text.size(), nullptr), cjose_jwk_release);
  return imported && cjose_jws_verify(token, imported.get(), nullptr);
}

}  // namespace

void require_signature_library() {}

std::string verified_payload(const std::string& token, const Json& keys) {
  const std::unique_ptr<cjose_jws_t, void (*)(cjose_jws_t*)> parsed(
      cjose_jws_import(token.data(), token.size(), nullptr), cjose_jws_release);
  if (!parsed) fail(ErrorCode::denied, "the provider's ID token is not a signed token");
  const std::string algorithm = header_field(parsed.get(), "alg");
  if (key_type_for(algorithm).empty()) {
    fail(ErrorCode::denied,
         "the provider's ID token has the algorithm {}; set it to RS256 or ES256",
         quote(algorithm));
  }
  const std::string key_id = header_field(parsed.get(), "kid");
  const Json* listed = keys.find("keys");
  for (std::size_t i = 0; listed != nullptr && i < listed->children.size(); ++i) {
    const Json& key = listed->children[i];
    std::uint8_t* payload = nullptr;
    std::size_t size = 0;
    if (may_have_signed(key, algorithm, key_id) && has_signed(key, parsed.get()) &&
        cjose_jws_get_plaintext(parsed.get(), &payload, &size, nullptr)) {
      return {reinterpret_cast<const char*>(payload), size};
    }
  }
  fail(ErrorCode::denied, "the ID token's signature is not by any of the provider's keys");
}

}  // namespace shorty

#else

namespace shorty {

void require_signature_library() {
  fail(ErrorCode::invalid, "this shorty was built without cjose, so it has no OpenID Connect");
}

std::string verified_payload(const std::string& /*token*/, const Json& /*keys*/) {
  require_signature_library();
  return {};
}

}  // namespace shorty

#endif
