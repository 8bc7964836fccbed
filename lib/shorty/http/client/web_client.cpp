#include "shorty/http/client/web_client.h"

#include <httplib.h>
#include <unistd.h>

#include "shorty/base/error.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/clock.h"
#include "shorty/links/urls/base_url.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

constexpr time_t kWebConnectTimeoutS = 5;
constexpr time_t kSilenceTimeoutS = 10;
constexpr std::int64_t kWholeReplyMs = 20 * kSecondMs;
constexpr std::size_t kMaxReplyBytes = std::size_t{1} << 20;

std::string describe(httplib::Error error, std::string_view ca_setting) {
  switch (error) {
    case httplib::Error::Connection: return "the connection failed";
    case httplib::Error::ConnectionTimeout: return "the connection timed out";
    case httplib::Error::Read:
    case httplib::Error::Write: return "the connection broke or timed out before a reply";
    case httplib::Error::Canceled: return "the reply is over the limit of 1 MiB or 20 s";
    case httplib::Error::SSLConnection: return "the TLS handshake failed";
    case httplib::Error::SSLLoadingCerts:
      return fmt::format("the file of {} holds no PEM certificate", ca_setting);
    default: break;
  }
  std::string name = httplib::to_string(error);
  if (!contains(to_lower(name), "verification")) return name;
  return fmt::format("its TLS certificate is not trusted for that name; for a private one, use {}",
                     ca_setting);
}

}  // namespace

std::string WebReply::header(const std::string& lower_case_name) const {
  const auto found = headers.find(lower_case_name);
  return found != headers.end() ? found->second : std::string();
}

Json WebReply::json() const {
  try {
    return parse_json(body);
  } catch (const Error&) {
    return {};
  }
}

bool is_private_channel(std::string_view url) {
  if (!url.starts_with("https://") && !url.starts_with("http://")) return false;
  if (std::any_of(url.begin(), url.end(), [](char c) { return c <= ' ' || c > '~'; })) return false;
  const UrlParts parts = split_url(url);
  return !parts.host.empty() && parts.userinfo.empty() &&
         (parts.scheme == "https" || is_loopback_host(parts.host));
}

WebClient::WebClient(std::string ca_file, std::string ca_setting)
    : ca_file_(std::move(ca_file)), ca_setting_(std::move(ca_setting)) {
  if (ca_file_.empty() || access(ca_file_.c_str(), R_OK) == 0) return;
  const std::string cause = system_message(errno);
  fail(ErrorCode::invalid, "cannot read {}, the file of {}: {}", quote_path(ca_file_), ca_setting_,
       cause);
}

WebReply WebClient::send(const WebRequest& request) const {
  if (!is_private_channel(request.url))
    fail(ErrorCode::unavailable, "{} is not an HTTPS URL", quote(request.url));
  const UrlParts url = split_url(request.url);
  const BaseUrl server(fmt::format("{}://{}:{}", url.scheme, url.host, url.port), "the URL");
  httplib::Client client(server.origin());
  client.set_connection_timeout(kWebConnectTimeoutS);
  client.set_read_timeout(kSilenceTimeoutS);
  client.set_write_timeout(kSilenceTimeoutS);
  client.set_tcp_nodelay(true);
  client.enable_server_certificate_verification(true);
  if (!ca_file_.empty()) client.set_ca_cert_path(ca_file_);

  WebReply reply;
  httplib::Request sent;
  sent.method = request.method;
  sent.path = fmt::format("{}{}", url.path.empty() ? "/" : url.path, url.query);
  sent.body = request.body;
  sent.set_header("User-Agent", "shorty");
  for (const auto& [name, value] : request.headers) sent.set_header(name, value);
  const std::int64_t deadline_ms = system_clock().steady_ms() + kWholeReplyMs;
  sent.content_receiver = [&](const char* bytes, std::size_t size, auto /*offset*/, auto /*all*/) {
    reply.body.append(bytes, size);
    return reply.body.size() <= kMaxReplyBytes && system_clock().steady_ms() < deadline_ms;
  };
  const httplib::Result result = client.send(sent);
  if (!result) {
    fail(ErrorCode::unavailable, "cannot reach {}: {}", server.origin(),
         describe(result.error(), ca_setting_));
  }
  reply.status = result->status;
  for (const auto& [name, value] : result->headers) reply.headers.emplace(to_lower(name), value);
  return reply;
}

}  // namespace shorty
