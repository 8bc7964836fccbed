#include "shorty/http/transport/server.h"

#include <sched.h>
#include <sys/resource.h>

#include <asio/dispatch.hpp>
#include <asio/signal_set.hpp>
#include <thread>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/http/transport/event_loop.h"
#include "shorty/links/urls/url_parts.h"

namespace shorty {
namespace {

using asio::ip::tcp;

IpAddress to_ip_address(const asio::ip::address& address) {
  if (address.is_v4()) return IpAddress::from_v4(address.to_v4().to_uint());
  return {address.to_v6().to_bytes()};
}

tcp::endpoint endpoint_of(std::string_view address) {
  const UrlParts parts = split_authority(address);
  const std::string_view port_text = is_digits(address) ? address : parts.port;
  std::string host(is_digits(address) ? "127.0.0.1" : parts.host.empty() ? "0.0.0.0" : parts.host);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host == "localhost") host = "127.0.0.1";
  if (parse_unsigned(port_text).value_or(UINT64_MAX) > 65'535 || !parts.userinfo.empty()) {
    fail(ErrorCode::invalid, "cannot listen on {}; write it like 127.0.0.1:8080 or [::]:8080",
         quote(address));
  }
  asio::io_context context;
  asio::error_code error;
  const auto results = tcp::resolver(context).resolve(host, std::string(port_text),
                                                      tcp::resolver::numeric_service, error);
  if (error) fail(ErrorCode::invalid, "cannot listen on {}: {}", quote(address), error.message());
  return results.begin()->endpoint();
}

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

}  // namespace

class Server::Listener {
 public:
  explicit Listener(std::string_view address) : endpoint_(endpoint_of(address)) {
    asio::error_code error;
    bound_.open(endpoint_.protocol(), error);
    if (!error) bound_.set_option(tcp::acceptor::reuse_address(true), error);
    if (!error) bound_.set_option(tcp::no_delay(true), error);  // Accepted sockets inherit it.
    if (!error) bound_.bind(endpoint_, error);
    if (!error) bound_.listen(tcp::acceptor::max_listen_connections, error);
    if (!error) endpoint_ = bound_.local_endpoint(error);
    if (error) {
      fail(ErrorCode::unavailable, "cannot listen on {}: {}; choose another with --listen",
           quote(address),
           error == asio::error::address_in_use ? "the port is in use" : error.message());
    }
  }

  [[nodiscard]] const tcp::endpoint& endpoint() const { return endpoint_; }

  void run(RequestHandler& handler, TlsIdentity* tls, std::size_t threads, const Events& events) {
    const std::size_t connections = std::max<std::size_t>(connection_limit() / threads, 1);
    for (std::size_t i = 0; i < threads; ++i) {
      loops_.push_back(std::make_unique<EventLoop>(handler, tls, held_bytes_, connections));
    }
    asio::io_context& first = loops_.front()->context();
    acceptor_.emplace(first, endpoint_.protocol(), bound_.release());
    acceptor_->non_blocking(true);
    pause_.emplace(first);
    signals_.emplace(first, SIGTERM, SIGINT, SIGHUP);
    await_signal(events);
    await_clients();
    std::vector<std::thread> others;
    for (std::size_t i = 1; i < threads; ++i) others.emplace_back([this, i] { loops_[i]->run(); });
    events.on_ready();
    loops_.front()->run();
    for (std::thread& thread : others) thread.join();
  }

 private:
  template <typename Task>
  void on_each_loop(const Task& task) {
    for (const auto& loop : loops_) asio::dispatch(loop->context(), [&loop, task] { task(*loop); });
  }

  void await_signal(const Events& events) {
    signals_->async_wait([this, &events](asio::error_code error, int number) {
      if (error || !acceptor_->is_open()) return;
      if (number == SIGHUP) {
        events.on_reload();
        return await_signal(events);
      }
      if (stop_timer_) {
        stop_timer_->cancel();
        return;
      }
      const std::chrono::milliseconds drain(events.on_drain());
      if (drain.count() == 0) return stop(events);
      stop_timer_.emplace(loops_.front()->context(), drain);
      stop_timer_->async_wait([this, &events](asio::error_code /*cut short*/) { stop(events); });
      await_signal(events);
    });
  }

  void stop(const Events& events) {
    events.on_stop();
    accept_waiting();
    asio::error_code ignored;
    acceptor_->close(ignored);
    signals_->cancel(ignored);
    on_each_loop([](EventLoop& loop) { loop.drain(); });
  }

  /// Returns false if it ran out of descriptors or memory.
  bool accept_waiting() {
    // A bounded burst, so that a flood of connections cannot keep the loop from its requests.
    constexpr int kBurst = 32;
    for (int i = 0; i < kBurst; ++i) {
      EventLoop& loop = *loops_[next_loop_ % loops_.size()];
      Socket socket(loop.context());
      tcp::endpoint peer;
      asio::error_code error;
      acceptor_->accept(socket, peer, error);
      if (error)
        return error == asio::error::would_block || error == asio::error::connection_aborted;
      ++next_loop_;
      asio::dispatch(loop.context(), [&loop, accepted = std::move(socket), peer]() mutable {
        loop.adopt(std::move(accepted), to_ip_address(peer.address()));
      });
    }
    return true;
  }

  void await_clients() {
    if (!acceptor_->is_open()) return;
    acceptor_->async_wait(tcp::acceptor::wait_read, [this](asio::error_code error) {
      if (error || !acceptor_->is_open()) return;
      if (accept_waiting()) return await_clients();
      on_each_loop([](EventLoop& loop) { loop.shed(8); });
      pause_->expires_after(std::chrono::milliseconds(10));
      pause_->async_wait([this](asio::error_code /*never cancelled*/) { await_clients(); });
    });
  }

  tcp::endpoint endpoint_;
  asio::io_context binding_context_;
  tcp::acceptor bound_{binding_context_};
  std::atomic<std::size_t> held_bytes_{0};
  std::vector<std::unique_ptr<EventLoop>> loops_;
  std::size_t next_loop_ = 0;
  std::optional<tcp::acceptor> acceptor_;
  std::optional<asio::steady_timer> pause_;
  std::optional<asio::steady_timer> stop_timer_;
  std::optional<asio::signal_set> signals_;
};

Server::Server(std::string_view address) : listener_(std::make_unique<Listener>(address)) {}

Server::~Server() = default;

std::string Server::address() const {
  const asio::ip::address host = listener_->endpoint().address();
  return host.is_v6() ? fmt::format("[{}]:{}", host.to_string(), port())
                      : fmt::format("{}:{}", host.to_string(), port());
}

int Server::port() const { return listener_->endpoint().port(); }

bool Server::is_loopback() const {
  return to_ip_address(listener_->endpoint().address()).is_loopback();
}

void Server::run(RequestHandler& handler, TlsIdentity* tls, int threads, const Events& events) {
  constexpr std::size_t kMostByDefault = 8;
  listener_->run(
      handler, tls,
      threads > 0 ? static_cast<std::size_t>(threads) : std::min(usable_cores(), kMostByDefault),
      events);
}

}  // namespace shorty
