#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shorty/http/transport/request.h"

namespace shorty {

class TlsIdentity;

/// The listening sockets and the event loops behind them.
class Server {
 public:
  struct Events {
    /// Connections are being accepted, and signals are being handled.
    std::function<void()> on_ready;
    /// SIGHUP.
    std::function<void()> on_reload;
    /// SIGTERM or SIGINT. Returns for how many milliseconds to serve on; a second signal ends them.
    std::function<std::int64_t()> on_drain;
    /// No more connections are accepted, and requests in flight are about to be finished.
    std::function<void()> on_stop;
  };

  /// Listens on `HOST:PORT`, and perhaps on a second port that never speaks TLS. Throws
  /// Error(invalid) for a malformed address, and Error(unavailable) for one that is taken or not
  /// this host's.
  Server(std::string_view address, const std::optional<std::string>& plain_address);
  ~Server();

  /// `HOST:PORT`, with the real port.
  [[nodiscard]] std::string address() const;
  /// Empty if there is no second port.
  [[nodiscard]] std::string plain_address() const;
  [[nodiscard]] int port() const;
  [[nodiscard]] bool is_loopback() const;

  /// Serves until a signal stops it. `threads` is the number of event loops, or 0 for one on each
  /// core; `tls` may be null. The handler's workers must end before this object does.
  void run(RequestHandler& handler, RequestHandler& plain_handler, TlsIdentity* tls, int threads,
           const Events& events);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace shorty
