#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/http/transport/event_loop.h"

namespace shorty {

/// A listening socket, which deals its connections out to event loops of its own.
class ListeningPort {
 public:
  /// Listens on `HOST:PORT`. Throws Error(invalid) for a malformed address, and Error(unavailable)
  /// for one that is taken or not this host's, naming `flag` as the way out.
  ListeningPort(std::string_view address, std::string_view flag);

  /// `HOST:PORT`, with the real port.
  [[nodiscard]] std::string address() const;
  [[nodiscard]] int number() const { return endpoint_.port(); }
  [[nodiscard]] bool is_loopback() const;

  /// Makes the loops, which the caller must then run. The first one accepts.
  void open(RequestHandler& handler, TlsIdentity* tls, std::size_t loops, std::size_t connections);
  [[nodiscard]] const std::vector<std::unique_ptr<EventLoop>>& loops() const { return loops_; }

  /// Accepts no more, and drains the loops. Call it once, from any thread.
  void close();

 private:
  template <typename Task>
  void on_each_loop(const Task& task);
  /// Returns false if it ran out of descriptors or memory.
  bool accept_waiting();
  void await_clients();

  asio::ip::tcp::endpoint endpoint_;
  asio::io_context binding_context_;
  asio::ip::tcp::acceptor bound_{binding_context_};
  std::atomic<std::size_t> held_bytes_{0};
  std::vector<std::unique_ptr<EventLoop>> loops_;
  std::size_t next_loop_ = 0;
  std::optional<asio::ip::tcp::acceptor> acceptor_;
  std::optional<asio::steady_timer> pause_;
};

}  // namespace shorty
