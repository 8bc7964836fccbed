#include "shorty/http/auth/oidc_claims.h"

#include <algorithm>

#include "shorty/accounts/identity_table.h"
#include "shorty/base/error.h"
#include "shorty/base/json/member_text.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/text/unicode.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

constexpr std::int64_t kClockErrorMs = kMinuteMs;

/// A claim that is one string or an array of them.
std::vector<std::string> strings_in(const Json* claim) {
  if (claim == nullptr) return {};
  if (claim->kind == Json::Kind::string) return {claim->text};
  std::vector<std::string> texts;
  for (const Json& element : claim->children) {
    if (element.kind == Json::Kind::string) texts.push_back(element.text);
  }
  return texts;
}

/// A time may have a fraction of a second.
std::optional<UnixMs> time_in(const Json& claims, std::string_view name) {
  std::string_view text = text_of(claims, name);
  const auto seconds = parse_unsigned(take_until(text, '.'));
  if (!seconds || *seconds > kLatestTime / kSecondMs) return std::nullopt;
  return static_cast<UnixMs>(*seconds) * kSecondMs;
}

void require(bool holds, std::string_view fault) {
  if (!holds) fail(ErrorCode::denied, "the provider's ID token {}", fault);
}

}  // namespace

void check_id_token(const Json& claims, const ExpectedClaims& expected) {
  require(text_of(claims, "iss") == expected.issuer, "is from another issuer");
  const std::vector<std::string> audience = strings_in(claims.find("aud"));
  const bool needs_party = audience.size() > 1 || claims.find("azp") != nullptr;
  require(std::find(audience.begin(), audience.end(), expected.client_id) != audience.end() &&
              (!needs_party || text_of(claims, "azp") == expected.client_id),
          "is for another audience");
  require(time_in(claims, "exp").value_or(0) + kClockErrorMs > expected.now,
          "has expired; check both servers' clocks");
  require(time_in(claims, "nbf").value_or(0) - kClockErrorMs <= expected.now,
          "is not valid yet; check both servers' clocks");
  require(text_of(claims, "nonce") == expected.nonce, "has the nonce of another sign-in");
  const std::string_view subject = text_of(claims, "sub");
  require(!subject.empty() && subject.size() <= kMaxIdentityBytes && !has_control(subject),
          "names no usable subject");
}

bool Person::is_in(std::string_view group) const {
  return std::find(groups.begin(), groups.end(), group) != groups.end();
}

Person person_in(const Json& id_token, const Json& user_info) {
  const auto source_of = [&](std::string_view claim) -> const Json& {
    return id_token.find(claim) != nullptr ? id_token : user_info;
  };
  Person person{.subject = std::string(text_of(id_token, "sub")),
                .groups = strings_in(source_of("groups").find("groups"))};
  // The address and the word that it is verified must come from the same place.
  const Json& mail = source_of("email_verified");
  if (text_of(mail, "email_verified") == "true") person.email = to_lower(text_of(mail, "email"));
  // People can often choose this name, so it must not pass for an address.
  std::string_view preferred = text_of(source_of("preferred_username"), "preferred_username");
  preferred = trim_unicode(take_until(preferred, '@'));
  person.name = !person.email.empty() ? person.email
                : !preferred.empty()  ? std::string(preferred)
                                      : person.subject;
  return person;
}

AllowRule::AllowRule(std::string_view text, std::string_view origin) {
  constexpr std::string_view kGroupMark = "group:";
  if (text.starts_with('@') && text.size() > 1) {
    domain_ = to_lower(text);
  } else if (text.starts_with(kGroupMark) && text.size() > kGroupMark.size()) {
    group_ = text.substr(kGroupMark.size());
  } else if (text != "anyone") {
    fail(ErrorCode::invalid, "{} must be like @example.com, group:NAME or anyone, not {}", origin,
         quote(text));
  }
}

bool AllowRule::admits(const Person& person) const {
  return group_.empty() ? person.email.ends_with(domain_) : person.is_in(group_);
}

}  // namespace shorty
