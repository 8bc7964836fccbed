#include "shorty/http/acme/acme_account.h"

#include "shorty/base/crypto.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/json/member_text.h"
#include "shorty/base/log.h"
#include "shorty/base/text/base64.h"
#include "shorty/http/acme/retry_schedule.h"

namespace shorty {
namespace {

// An authority may forget a nonce at any time, and sends a new one with its refusal.
constexpr int kMostNonceTries = 20;

}  // namespace

AcmeAccount::AcmeAccount(const WebClient& web, const Clock& clock, const std::string& directory_url,
                         PrivateKey key, const std::string& email)
    : web_(web),
      clock_(clock),
      key_(std::move(key)),
      directory_(accepted(web.send({"GET", directory_url})).json()) {
  sign_up(email);
}

std::string AcmeAccount::endpoint(std::string_view name) const {
  std::string url(text_of(directory_, name));
  if (url.empty())
    fail(ErrorCode::unavailable, "--acme-directory names no ACME directory: it lacks {}", name);
  return url;
}

void AcmeAccount::sign_up(const std::string& email) {
  std::vector<std::string> contact;
  if (!email.empty()) contact.push_back("mailto:" + email);
  const WebReply reply =
      post(endpoint("newAccount"),
           JsonWriter().boolean("termsOfServiceAgreed", true).strings("contact", contact).finish());
  account_url_ = reply.header("location");
  if (reply.status == 201) {
    const Json* about = directory_.find("meta");
    const std::string terms(about != nullptr ? text_of(*about, "termsOfService") : "");
    return log(LogLevel::info, fmt::format("made the ACME account {}{}", account_url_,
                                           terms.empty() ? "" : ", under the terms at " + terms));
  }
  const Json account = reply.json();
  const Json* known = account.find("contact");
  const bool is_known = known != nullptr && known->children.size() == 1 && !contact.empty() &&
                        known->children[0].text == contact[0];
  if (!contact.empty() && !is_known)
    post(account_url_, JsonWriter().strings("contact", contact).finish());
}

std::string AcmeAccount::signed_body(std::string_view url, std::string_view payload) const {
  JsonWriter header;
  header.string("alg", "ES256").string("nonce", nonce_).string("url", url);
  if (account_url_.empty()) {
    header.raw("jwk", key_.public_jwk());
  } else {
    header.string("kid", account_url_);
  }
  const std::string head = to_base64url(header.finish());
  const std::string body = to_base64url(payload);
  return JsonWriter()
      .string("protected", head)
      .string("payload", body)
      .string("signature", to_base64url(key_.sign(head + '.' + body)))
      .finish();
}

WebReply AcmeAccount::post(std::string_view url, std::string_view payload) {
  for (int tries = 1;; ++tries) {
    if (nonce_.empty())
      nonce_ = accepted(web_.send({"HEAD", endpoint("newNonce")})).header("replay-nonce");
    WebReply reply = web_.send({"POST",
                                std::string(url),
                                {{"Content-Type", "application/jose+json"}},
                                signed_body(url, payload)});
    nonce_ = reply.header("replay-nonce");
    const bool is_stale =
        reply.status == 400 && text_of(reply.json(), "type").ends_with(":badNonce");
    if (!is_stale || tries == kMostNonceTries) return accepted(std::move(reply));
  }
}

WebReply AcmeAccount::accepted(WebReply reply) const {
  if (reply.status / 100 == 2) return reply;
  const std::string detail(text_of(reply.json(), "detail"));
  throw AcmeRefusal(reply.status >= 500 ? AcmeRefusal::Kind::outage : AcmeRefusal::Kind::verdict,
                    fmt::format("the authority answered with status {}{}", reply.status,
                                detail.empty() ? "" : ": " + detail.substr(0, 500)),
                    retry_after_ms(reply.header("retry-after"), clock_.now()));
}

std::string AcmeAccount::answer_for(const std::string& token) const {
  return token + '.' + to_base64url(sha256(key_.public_jwk()));
}

}  // namespace shorty
