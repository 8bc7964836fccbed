#pragma once

#include <string>

#include "shorty/base/json/json.h"

namespace shorty {

/// Throws Error(invalid) if this build has no library to check signatures.
void require_signature_library();

/// The payload of a JSON Web Signature in compact form, if a public key of the JWK Set `keys` made
/// it. Throws Error(denied) otherwise, and for any algorithm but RSA's and ECDSA's.
std::string verified_payload(const std::string& token, const Json& keys);

}  // namespace shorty
