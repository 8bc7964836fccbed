#include "shorty/http/transport/server.h"

#include <sched.h>
#include <sys/resource.h>

#include <asio/signal_set.hpp>
#include <thread>

#include "shorty/http/transport/listening_port.h"

namespace shorty {
namespace {

std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&cores));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

/// Raises the limit on descriptors as far as is of use, and leaves some for the database.
std::size_t connection_limit() {
  constexpr rlim_t kMaxConnections = 10'000;
  constexpr rlim_t kSpareDescriptors = 160;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  rlimit raised = limit;
  raised.rlim_cur = std::min(limit.rlim_max, kMaxConnections + kSpareDescriptors);
  if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::min(kMaxConnections,
                  limit.rlim_cur - std::min(kSpareDescriptors, limit.rlim_cur / 2));
}

/// Turns signals into events, on one event loop.
class SignalWatch {
 public:
  SignalWatch(asio::io_context& context, const Server::Events& events,
              std::function<void()> close_ports)
      : events_(events),
        close_ports_(std::move(close_ports)),
        signals_(context, SIGTERM, SIGINT, SIGHUP),
        drain_timer_(context) {
    await_signal();
  }

 private:
  void await_signal() {
    signals_.async_wait([this](asio::error_code error, int number) {
      if (error || stopped_) return;
      if (number == SIGHUP) {
        events_.on_reload();
        return await_signal();
      }
      if (std::exchange(draining_, true)) {
        drain_timer_.cancel();
        return;
      }
      const std::chrono::milliseconds drain(events_.on_drain());
      if (drain.count() == 0) return stop();
      drain_timer_.expires_after(drain);
      drain_timer_.async_wait([this](asio::error_code /*cut short*/) { stop(); });
      await_signal();
    });
  }

  void stop() {
    stopped_ = true;
    events_.on_stop();
    asio::error_code ignored;
    signals_.cancel(ignored);
    close_ports_();
  }

  const Server::Events& events_;
  const std::function<void()> close_ports_;
  asio::signal_set signals_;
  asio::steady_timer drain_timer_;
  bool draining_ = false;
  bool stopped_ = false;
};

}  // namespace

struct Server::Parts {
  explicit Parts(std::string_view address) : main(address, "--listen") {}

  ListeningPort main;
  std::optional<ListeningPort> plain;
  /// It outlasts `run`, so that a late signal cannot end the process while it finishes its writes.
  std::optional<SignalWatch> signals;
};

Server::Server(std::string_view address, const std::optional<std::string>& plain_address)
    : parts_(std::make_unique<Parts>(address)) {
  if (plain_address) parts_->plain.emplace(*plain_address, "--listen-http");
}

Server::~Server() = default;

std::string Server::address() const { return parts_->main.address(); }

std::string Server::plain_address() const { return parts_->plain ? parts_->plain->address() : ""; }

int Server::port() const { return parts_->main.number(); }

bool Server::is_loopback() const { return parts_->main.is_loopback(); }

void Server::run(RequestHandler& handler, RequestHandler& plain_handler, TlsIdentity* tls,
                 int threads, const Events& events) {
  constexpr std::size_t kMostByDefault = 8;
  const std::size_t loops =
      threads > 0 ? static_cast<std::size_t>(threads) : std::min(usable_cores(), kMostByDefault);
  ListeningPort& main = parts_->main;
  std::optional<ListeningPort>& plain = parts_->plain;
  const std::size_t connections = connection_limit();
  const std::size_t plain_connections = plain ? connections / 10 : 0;
  main.open(handler, tls, loops, connections - plain_connections);
  if (plain) plain->open(plain_handler, nullptr, 1, plain_connections);

  EventLoop& first = *main.loops().front();
  parts_->signals.emplace(first.context(), events, [&] {
    main.close();
    if (plain) plain->close();
  });
  std::vector<std::thread> others;
  for (std::size_t i = 1; i < loops; ++i) others.emplace_back([&, i] { main.loops()[i]->run(); });
  if (plain) others.emplace_back([&] { plain->loops().front()->run(); });
  events.on_ready();
  first.run();
  for (std::thread& thread : others) thread.join();
}

}  // namespace shorty
