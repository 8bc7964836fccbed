#include "shorty/http/client/api_client.h"

#include <httplib.h>
#include <unistd.h>

#include "shorty/base/concurrency/backoff.h"
#include "shorty/base/error.h"
#include "shorty/base/log.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/transfer/sources/files.h"

namespace shorty {
namespace {

constexpr time_t kConnectTimeoutS = 5;
// Longer than a server waits for its database, so that its own error arrives first.
constexpr time_t kReplyTimeoutS = 15;
constexpr std::int64_t kNoNewTryAfterMs = 25 * kSecondMs;

Error error_in(const httplib::Response& response, const BaseUrl& server, bool sent_token) {
  try {
    const Json problem = parse_json(response.body);
    const Json* name = problem.find("code");
    const Json* detail = problem.find("detail");
    const auto code = name != nullptr ? code_named(name->text) : std::nullopt;
    if (code && detail != nullptr) {
      const bool needs_token = code == ErrorCode::denied && !sent_token;
      return {*code, (needs_token ? "no --token or SHORTY_TOKEN was given: " : "") + detail->text};
    }
  } catch (const Error&) {
    // A proxy's page, then.
  }
  const int status = response.status;
  if (status == 413) {
    return {ErrorCode::invalid,
            fmt::format("a proxy before {} takes no request of this size", server.text())};
  }
  const ErrorCode code = status == 429                    ? ErrorCode::rate_limited
                         : status == 401 || status == 403 ? ErrorCode::denied
                                                          : ErrorCode::unavailable;
  return {code, fmt::format("{} answered with status {}, and not as shorty does; check --server",
                            server.text(), status)};
}

std::string describe(httplib::Error error) {
  switch (error) {
    case httplib::Error::Connection: return "the connection failed; is the server running?";
    case httplib::Error::ConnectionTimeout: return "the connection timed out";
    case httplib::Error::Read:
    case httplib::Error::Write: return "the connection broke or timed out before a reply";
    case httplib::Error::SSLConnection: return "the TLS handshake failed; does it speak HTTPS?";
    case httplib::Error::SSLLoadingCerts: return "the file of --ca-file holds no PEM certificate";
    default: break;
  }
  const std::string name = httplib::to_string(error);
  return contains(to_lower(name), "verification")
             ? "its TLS certificate is not trusted for that name; for a private one, use --ca-file"
             : name;
}

}  // namespace

struct ApiClient::Attempt {
  std::string body;
  std::optional<Error> error;
  bool answered = true;
  bool worth_repeating = false;
  std::int64_t retry_after_ms = 0;
};

ApiClient::ApiClient(BaseUrl server, std::string token, const std::string& ca_file, Clock& clock)
    : server_(std::move(server)), token_(std::move(token)), clock_(clock) {
  if (std::any_of(token_.begin(), token_.end(), [](char c) { return c <= ' ' || c > '~'; })) {
    fail(ErrorCode::invalid, "the token has a space or a character that no token has");
  }
  if (!ca_file.empty() && access(ca_file.c_str(), R_OK) != 0) {
    const std::string cause = system_message(errno);
    fail(ErrorCode::invalid, "cannot read the CA file {}: {}", quote_path(ca_file), cause);
  }
  client_ = std::make_unique<httplib::Client>(server_.origin());
  client_->set_connection_timeout(kConnectTimeoutS);
  client_->set_read_timeout(kReplyTimeoutS);
  client_->set_write_timeout(kReplyTimeoutS);
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->enable_server_certificate_verification(true);
  if (!ca_file.empty()) client_->set_ca_cert_path(ca_file);
}

ApiClient::~ApiClient() = default;

httplib::Request ApiClient::request_for(const ApiCall& call) const {
  httplib::Request request;
  request.method = call.method;
  request.path = server_.path() + "/api/v1" + call.path;
  request.body = call.body;
  request.set_header("Accept", "application/json");
  if (!call.body.empty()) request.set_header("Content-Type", "application/json");
  if (!token_.empty()) request.set_header("Authorization", "Bearer " + token_);
  if (!call.idempotency_key.empty()) request.set_header("Idempotency-Key", call.idempotency_key);
  return request;
}

void ApiClient::stream(const std::string& path, const ByteSource* upload,
                       const std::function<void(std::string_view)>& take) {
  constexpr time_t kLongReplyTimeoutS = 3600;
  constexpr std::size_t kPieceBytes = 65'536;
  httplib::Request request = request_for({upload != nullptr ? "POST" : "GET", path});
  if (upload != nullptr && upload->size() > 0) {
    request.set_header("Content-Type", "application/octet-stream");
    request.content_length_ = upload->size();
    request.content_provider_ = [&](std::size_t offset, std::size_t /*left*/,
                                    httplib::DataSink& sink) {
      const std::string piece = upload->read(offset, kPieceBytes);
      return sink.write(piece.data(), piece.size());
    };
  }
  // Until the reply proves to be shorty's own success, its start is kept for the error.
  httplib::Response other;
  bool is_success = false;
  request.response_handler = [&](const httplib::Response& head) {
    other.status = head.status;
    const std::string type = head.get_header_value("Content-Type");
    is_success = head.status == 200 && (contains(type, "json") || type.starts_with("text/csv"));
    return true;
  };
  std::exception_ptr thrown;
  request.content_receiver = [&](const char* bytes, std::size_t size, auto /*offset*/,
                                 auto /*total*/) {
    try {
      if (is_success) take({bytes, size});
    } catch (...) {
      thrown = std::current_exception();
    }
    if (!is_success && other.body.size() < kPieceBytes) other.body.append(bytes, size);
    return !thrown;
  };
  client_->set_read_timeout(kLongReplyTimeoutS);
  const httplib::Result result = client_->send(request);
  client_->set_read_timeout(kReplyTimeoutS);
  if (thrown) std::rethrow_exception(thrown);
  if (!result) {
    fail(ErrorCode::unavailable, "cannot reach {}: {}", server_.text(), describe(result.error()));
  }
  if (!is_success) throw error_in(other, server_, !token_.empty());
}

ApiClient::Attempt ApiClient::attempt(const ApiCall& call) {
  const httplib::Result result = client_->send(request_for(call));
  Attempt outcome;
  if (!result) {
    const httplib::Error cause = result.error();
    const bool unsent =
        cause == httplib::Error::Connection || cause == httplib::Error::ConnectionTimeout;
    const bool lost = cause == httplib::Error::Read || cause == httplib::Error::Write;
    outcome.error.emplace(ErrorCode::unavailable,
                          fmt::format("cannot reach {}: {}", server_.text(), describe(cause)));
    outcome.answered = false;
    outcome.worth_repeating = !unreachable_ && (unsent || (lost && call.repeatable));
    return outcome;
  }
  unreachable_ = false;
  const int status = result->status;
  if (status / 100 == 2) return {result->body, std::nullopt};
  outcome.error = error_in(*result, server_, !token_.empty());
  outcome.worth_repeating =
      status == 429 || status == 503 || ((status == 502 || status == 504) && call.repeatable);
  const auto seconds = parse_unsigned(result->get_header_value("Retry-After")).value_or(0);
  outcome.retry_after_ms =
      static_cast<std::int64_t>(std::min<std::uint64_t>(seconds, 3600)) * kSecondMs;
  return outcome;
}

Json ApiClient::call(const ApiCall& call) {
  const std::int64_t started_ms = clock_.steady_ms();
  Backoff backoff({.retries = 4, .first_pause_ms = 200, .total_pause_ms = 20 * kSecondMs});
  Attempt outcome = attempt(call);
  while (outcome.error) {
    const auto pause_ms = backoff.next_pause_ms(outcome.retry_after_ms);
    if (!outcome.worth_repeating || !pause_ms ||
        clock_.steady_ms() - started_ms > kNoNewTryAfterMs) {
      unreachable_ = !outcome.answered;
      throw Error(*outcome.error);
    }
    log(LogLevel::debug,
        fmt::format("trying again in {} ms: {}", *pause_ms, outcome.error->what()));
    clock_.sleep_ms(*pause_ms);
    outcome = attempt(call);
  }
  try {
    return outcome.body.empty() ? Json() : parse_json(outcome.body);
  } catch (const Error&) {
    fail(ErrorCode::unavailable, "{} did not answer in JSON, as shorty does; check --server",
         server_.text());
  }
}

}  // namespace shorty
