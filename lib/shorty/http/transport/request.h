#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/net/ip_address.h"
#include "shorty/base/text/text.h"

namespace shorty {

/// The body of an import may be this large, since it goes to an Upload and not into memory.
inline constexpr std::uint64_t kMaxUploadBytes = std::uint64_t{256} * 1024 * 1024;
inline constexpr std::string_view kUploadPath = "/api/v1/import";

/// Takes a body as it arrives, on the event loop. It must not throw.
class Upload {
 public:
  virtual ~Upload() = default;

  /// False once the rest is not wanted, which then gets no more time than any body.
  virtual bool append(std::string_view bytes) = 0;
};

/// A whole request, as it was sent: nothing is decoded. The views last until it is answered.
struct Request {
  struct Header {
    std::string_view name;
    std::string_view value;

    /// In any letter case.
    [[nodiscard]] bool is(std::string_view wanted) const {
      return name.size() == wanted.size() && equal_ignoring_case(name, wanted);
    }
  };

  std::string_view method;
  /// Starts with a slash, or is the `*` of `OPTIONS *`.
  std::string_view path;
  /// Without the `?`.
  std::string_view query;
  std::vector<Header> headers;
  std::string_view body;
  /// A POST to kUploadPath, whose body goes to `upload`, or nowhere if that is null.
  bool is_upload = false;
  std::shared_ptr<Upload> upload;
  bool is_http_1_0 = false;
  /// The request line held a whole URL, as one sent to a proxy does.
  bool names_host = false;
  bool keep_alive = false;
  bool over_tls = false;
  IpAddress peer;

  /// The first header of that name, in any letter case, or empty text.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] bool has_header(std::string_view name) const;
};

/// Why the connection layer will not take a request.
struct Refusal {
  int status = 0;
  std::string_view detail;
};

/// One request and the place for its reply.
class Exchange {
 public:
  virtual ~Exchange() = default;

  [[nodiscard]] virtual const Request& request() const = 0;

  /// Append the reply's bytes here.
  virtual std::string& output() = 0;

  /// For a body too large for memory. After the output, `next` is called to append one piece after
  /// another, until it returns false. If it throws, the connection closes.
  virtual void follow_with(std::function<bool(std::string&)> next) = 0;

  /// Ends an exchange that was not answered at once. Call it once, from any thread.
  virtual void finish() = 0;
};

/// What the connection layer calls, from its event loops. Nothing here may wait or throw.
class RequestHandler {
 public:
  virtual ~RequestHandler() = default;

  /// True if the reply is written. Otherwise it will be, and Exchange::finish follows.
  virtual bool handle(Exchange& exchange) = 0;

  /// Given the head of a request that is an upload.
  virtual std::shared_ptr<Upload> open_upload(const Request& /*request*/) { return nullptr; }

  /// Writes the reply, after which the connection closes. The request holds as much of the head as
  /// could be read, which may be nothing.
  virtual void refuse(const Refusal& refusal, Exchange& exchange) = 0;
};

}  // namespace shorty
