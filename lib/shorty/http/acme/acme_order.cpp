#include "shorty/http/acme/acme_order.h"

#include <algorithm>

#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"
#include "shorty/base/json/member_text.h"
#include "shorty/base/text/base64.h"
#include "shorty/http/acme/retry_schedule.h"

namespace shorty {
namespace {

constexpr std::int64_t kFirstPollMs = 100;
constexpr std::int64_t kSlowestPollMs = 5 * kSecondMs;
constexpr std::int64_t kPatienceMs = 3 * kMinuteMs;

/// Null if it offers none.
const Json* http_challenge(const Json& authorization) {
  for (const Json& challenge : JsonFields(authorization).array("challenges")) {
    if (text_of(challenge, "type") == "http-01") return &challenge;
  }
  return nullptr;
}

/// A member of the problem that a failed order or challenge carries.
std::string problem_in(const Json* object, std::string_view member) {
  const Json* problem = object != nullptr ? object->find("error") : nullptr;
  return std::string(problem != nullptr ? text_of(*problem, member).substr(0, 500) : "");
}

std::string what_to_check(const std::string& name, std::string_view problem_type) {
  if (problem_type.ends_with(":caa"))
    return fmt::format("check that the CAA records in the DNS of {} allow this authority", name);
  std::string dns =
      fmt::format("check that the DNS records (A and AAAA) of {} name this server", name);
  if (problem_type.ends_with(":dns")) return dns;
  return dns + ", and that its port 80 is open and leads to --listen-http";
}

}  // namespace

std::string AcmeOrder::obtain(const std::string& name, const PrivateKey& key) {
  const std::string identifier = JsonWriter().string("type", "dns").string("value", name).finish();
  WebReply reply = account_.post(account_.endpoint("newOrder"),
                                 JsonWriter().raw("identifiers", '[' + identifier + ']').finish());
  const std::string order_url = reply.header("location");
  Json order = parse_json(reply.body);
  for (const Json& url : JsonFields(order).array("authorizations")) prove(name, url.text);

  order = await(order_url, account_.post(order_url));
  if (text_of(order, "status") == "ready") {
    const std::string request = to_base64url(key.request_certificate(name));
    order = await(order_url, account_.post(text_of(order, "finalize"),
                                           JsonWriter().string("csr", request).finish()));
  }
  if (text_of(order, "status") != "valid") {
    throw AcmeRefusal(AcmeRefusal::Kind::verdict,
                      "the authority ended the order: " + problem_in(&order, "detail"));
  }
  return account_.post(text_of(order, "certificate")).body;
}

void AcmeOrder::prove(const std::string& name, const std::string& authorization_url) {
  Json authorization = parse_json(account_.post(authorization_url).body);
  if (text_of(authorization, "status") == "pending") {
    const Json* offer = http_challenge(authorization);
    if (offer == nullptr)
      throw AcmeRefusal(AcmeRefusal::Kind::verdict, "the authority offers no proof over HTTP");
    const std::string token(text_of(*offer, "token"));
    challenge_.set(token, account_.answer_for(token));
    const WebReply started = account_.post(text_of(*offer, "url"), "{}");
    // That reply is about the challenge, so only its Retry-After is of use.
    authorization = await(authorization_url, {.headers = started.headers});
  }
  if (text_of(authorization, "status") == "valid") return;
  const Json* failed = http_challenge(authorization);
  throw AcmeRefusal(
      AcmeRefusal::Kind::verdict,
      fmt::format("{}; the authority says: {}", what_to_check(name, problem_in(failed, "type")),
                  problem_in(failed, "detail")));
}

Json AcmeOrder::await(const std::string& url, WebReply last) {
  const std::int64_t deadline_ms = clock_.steady_ms() + kPatienceMs;
  for (std::int64_t poll_ms = kFirstPollMs;; poll_ms = std::min(2 * poll_ms, kSlowestPollMs)) {
    if (!last.body.empty()) {
      Json object = parse_json(last.body);
      const std::string_view status = text_of(object, "status");
      if (status != "pending" && status != "processing") return object;
    }
    const std::int64_t asked_ms = retry_after_ms(last.header("retry-after"), clock_.now());
    const std::int64_t wait_ms = std::max(poll_ms, asked_ms);
    if (clock_.steady_ms() + wait_ms > deadline_ms) {
      throw AcmeRefusal(AcmeRefusal::Kind::verdict, "the authority did not decide in 3 minutes",
                        asked_ms);
    }
    pause_(wait_ms);
    last = account_.post(url);
  }
}

}  // namespace shorty
