#pragma once

#include <asio/steady_timer.hpp>

#include "shorty/http/transport/connection.h"

namespace shorty {

/// One thread's share of the connections. Call its methods on that thread, through context().
class EventLoop {
 public:
  EventLoop(RequestHandler& handler, TlsIdentity* tls, std::atomic<std::size_t>& held_bytes,
            std::size_t max_connections);

  asio::io_context& context() { return context_; }

  /// Returns once the loop has drained.
  void run();

  /// At the limit of connections, the one that has been quiet longest makes room.
  void adopt(Socket socket, const IpAddress& peer);

  /// Closes up to `count` connections that no worker is answering, the quietest first.
  void shed(std::size_t count);

  /// Closes idle connections now, and the others after their replies or a short grace.
  void drain();

 private:
  void tick();
  void schedule_tick();

  asio::io_context context_{1};
  asio::steady_timer timer_{context_};
  ConnectionGroup group_;
  const std::size_t max_connections_;
  std::int64_t drain_deadline_ms_ = INT64_MAX;
};

}  // namespace shorty
