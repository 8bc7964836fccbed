#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "shorty/base/json/json.h"
#include "shorty/base/time/clock.h"
#include "shorty/links/urls/base_url.h"

namespace httplib {
class Client;
struct Request;
}  // namespace httplib

namespace shorty {

class ByteSource;

struct ApiCall {
  std::string method;
  /// Below `/api/v1`, encoded, with any query.
  std::string path;
  std::string body;
  std::string idempotency_key;
  /// Sending it twice does no harm, so it is sent again when its reply is lost.
  bool repeatable = true;
};

/// Calls a server's API, with timeouts, verified TLS and bounded retries. Not thread-safe.
class ApiClient {
 public:
  /// An empty `token` or `ca_file` is none. Throws Error(invalid).
  ApiClient(BaseUrl server, std::string token, const std::string& ca_file, Clock& clock);
  ~ApiClient();

  /// The reply's JSON, or null for an empty one. Throws the server's own Error, or
  /// Error(unavailable) if it could not be reached or is not a shorty server.
  Json call(const ApiCall& call);

  /// For a call that may take minutes, and is not repeated. It is a POST of `upload`, or a GET if
  /// that is null. `take` gets the reply in pieces. Throws as call does, and what `take` throws.
  void stream(const std::string& path, const ByteSource* upload,
              const std::function<void(std::string_view)>& take);

 private:
  struct Attempt;

  [[nodiscard]] httplib::Request request_for(const ApiCall& call) const;
  Attempt attempt(const ApiCall& call);

  const BaseUrl server_;
  const std::string token_;
  Clock& clock_;
  std::unique_ptr<httplib::Client> client_;
  /// The last call found nobody, so a stream of calls does not wait out the retries of each.
  bool unreachable_ = false;
};

}  // namespace shorty
