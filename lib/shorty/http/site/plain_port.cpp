#include "shorty/http/site/plain_port.h"

#include "shorty/base/text/escape.h"
#include "shorty/http/routing/replies.h"
#include "shorty/http/transport/reply_head.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {

std::string PlainPort::secure_origin(std::string_view host_header) const {
  const CurrentRules::Rules rules = rules_.last_seen();
  const Domains& domains = rules->domains();
  const std::string own = domains.default_domain().base_url.authority();
  const std::string_view port = split_authority(own).port;
  const auto on_own_port = [&](std::string_view authority) {
    return fmt::format("{}{}{}", split_authority(authority).host, port.empty() ? "" : ":", port);
  };
  // The header has the plain port, and a domain's name has the secure one.
  const Domains::Entry* domain = domains.added(on_own_port(host_header));
  // Only a known host is named, so that no request can make this a redirect to another site.
  const BaseUrl& url = (domain != nullptr ? *domain : domains.of_visit(host_header)).base_url;
  return url.is_https() ? url.origin() : "https://" + on_own_port(url.authority());
}

bool PlainPort::handle(Exchange& exchange) {
  const Request& request = exchange.request();
  if (challenge_ != nullptr && request.path.starts_with(kChallengePath)) {
    const std::string answer = challenge_->answer_to(request.path.substr(kChallengePath.size()));
    const auto respond = [&](const httplib::Request& /*parsed*/, Response& response) {
      set_header(response, "Cache-Control", "no-store");
      if (answer.empty())
        return send_problem(response, {ErrorCode::not_found, "no such challenge is open"});
      set_status(response, 200);
      set_body(response, "application/octet-stream", answer);
    };
    run_through_httplib(request, false, respond, exchange.output());
    return true;
  }
  const std::string target = fmt::format("{}{}{}", request.path == "*" ? "/" : request.path,
                                         request.query.empty() ? "" : "?", request.query);
  write_redirect(exchange.output(), request, 308,
                 secure_origin(request.header("Host")) +
                     percent_encode(target, [](char c) { return c <= ' ' || c > '~'; }),
                 // Not for good, since the host may yet become a domain of its own.
                 "private, max-age=300", clock_.now());
  return true;
}

void PlainPort::refuse(const Refusal& refusal, Exchange& exchange) {
  const auto fill = [&](Response& response) {
    const ErrorCode code = refusal.status == 503 ? ErrorCode::unavailable : ErrorCode::invalid;
    send_problem(response, {code, std::string(refusal.detail)}, refusal.status);
  };
  write_reply(exchange.output(), exchange.request(), ready_reply(fill), clock_.now());
}

}  // namespace shorty
