#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "shorty/http/transport/request.h"

namespace shorty {

class TlsIdentity;

/// The listening socket and the event loops behind it.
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

  /// Listens on `HOST:PORT`. Throws Error(invalid) for a malformed address, and
  /// Error(unavailable) for one that is taken or not this host's.
  explicit Server(std::string_view address);
  ~Server();

  /// `HOST:PORT`, with the real port.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] int port() const;
  [[nodiscard]] bool is_loopback() const;

  /// Serves until a signal stops it. `threads` is the number of event loops, or 0 for one on each
  /// core; `tls` may be null. The handler's workers must end before this object does.
  void run(RequestHandler& handler, TlsIdentity* tls, int threads, const Events& events);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace shorty
