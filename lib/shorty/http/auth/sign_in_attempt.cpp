#include "shorty/http/auth/sign_in_attempt.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/base64.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"

namespace shorty {
namespace {

constexpr std::size_t kSecretBytes = 32;
// Browsers keep a cookie of up to 4096 bytes.
constexpr std::size_t kMaxEncodedPathBytes = 3500;
// Between the node that starts a sign-in and the one that finishes it.
constexpr std::int64_t kNodeClockErrorMs = kMinuteMs;

/// Browsers read `//host` and `/\host` as another site.
bool is_own_path(std::string_view path) {
  return path.starts_with('/') && !path.starts_with("//") && !path.starts_with("/\\") &&
         std::all_of(path.begin(), path.end(), [](char c) { return c > ' ' && c <= '~'; }) &&
         encode_component(path).size() <= kMaxEncodedPathBytes;
}

}  // namespace

SignInAttempt::SignInAttempt(std::string_view secret, UnixMs started_at, std::string return_path)
    : cookie_(fmt::format("{}:{}:{}", secret, started_at, encode_component(return_path))),
      started_at_(started_at),
      return_path_(std::move(return_path)) {}

SignInAttempt SignInAttempt::start(std::string_view return_path, UnixMs now) {
  if (!is_own_path(return_path)) {
    fail(ErrorCode::invalid,
         "the return address must be a path on this server, of up to {} bytes when encoded, not {}",
         kMaxEncodedPathBytes, quote(return_path));
  }
  return {to_hex(random_bytes(kSecretBytes)), now, std::string(return_path)};
}

std::optional<SignInAttempt> SignInAttempt::resume(std::string_view cookie, UnixMs now) {
  const std::string_view secret = take_until(cookie, ':');
  const auto started_at = static_cast<UnixMs>(parse_unsigned(take_until(cookie, ':')).value_or(0));
  std::string return_path = percent_decode(cookie);
  if (secret.size() != 2 * kSecretBytes || started_at < now - kLifeMs ||
      started_at > now + kNodeClockErrorMs || !is_own_path(return_path)) {
    return std::nullopt;
  }
  return SignInAttempt(secret, started_at, std::move(return_path));
}

std::string SignInAttempt::derive(std::string_view purpose) const {
  return to_base64url(sha256(fmt::format("{}:{}", purpose, cookie_)));
}

}  // namespace shorty
