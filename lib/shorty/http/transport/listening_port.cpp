#include "shorty/http/transport/listening_port.h"

#include <asio/dispatch.hpp>
#include <asio/ip/v6_only.hpp>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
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

std::string describe(const asio::error_code& error) {
  if (error == asio::error::address_in_use) return "the port is in use";
  if (error == asio::error::access_denied)
    return "a port below 1024 needs root or the capability CAP_NET_BIND_SERVICE";
  return error.message();
}

}  // namespace

ListeningPort::ListeningPort(std::string_view address, std::string_view flag)
    : endpoint_(endpoint_of(address)) {
  const bool is_every_address = endpoint_.address() == asio::ip::address_v6::any();
  asio::error_code error;
  bound_.open(endpoint_.protocol(), error);
  if (is_every_address && error == asio::error::address_family_not_supported) {
    endpoint_.address(asio::ip::address_v4::any());
    bound_.open(endpoint_.protocol(), error);
  } else if (is_every_address && !error) {
    bound_.set_option(asio::ip::v6_only(false), error);
  }
  if (!error) bound_.set_option(tcp::acceptor::reuse_address(true), error);
  if (!error) bound_.set_option(tcp::no_delay(true), error);  // Accepted sockets inherit it.
  if (!error) bound_.bind(endpoint_, error);
  if (!error) bound_.listen(tcp::acceptor::max_listen_connections, error);
  if (!error) endpoint_ = bound_.local_endpoint(error);
  if (error) {
    fail(ErrorCode::unavailable, "cannot listen on {}: {}; choose another with {}", quote(address),
         describe(error), flag);
  }
}

std::string ListeningPort::address() const {
  const asio::ip::address host = endpoint_.address();
  return host.is_v6() ? fmt::format("[{}]:{}", host.to_string(), number())
                      : fmt::format("{}:{}", host.to_string(), number());
}

bool ListeningPort::is_loopback() const { return to_ip_address(endpoint_.address()).is_loopback(); }

template <typename Task>
void ListeningPort::on_each_loop(const Task& task) {
  for (const auto& loop : loops_) asio::dispatch(loop->context(), [&loop, task] { task(*loop); });
}

void ListeningPort::open(RequestHandler& handler, TlsIdentity* tls, std::size_t loops,
                         std::size_t connections) {
  const std::size_t share = std::max<std::size_t>(connections / loops, 1);
  for (std::size_t i = 0; i < loops; ++i)
    loops_.push_back(std::make_unique<EventLoop>(handler, tls, held_bytes_, share));
  asio::io_context& first = loops_.front()->context();
  acceptor_.emplace(first, endpoint_.protocol(), bound_.release());
  acceptor_->non_blocking(true);
  pause_.emplace(first);
  await_clients();
}

void ListeningPort::close() {
  asio::dispatch(loops_.front()->context(), [this] {
    accept_waiting();
    asio::error_code ignored;
    acceptor_->close(ignored);
    on_each_loop([](EventLoop& loop) { loop.drain(); });
  });
}

bool ListeningPort::accept_waiting() {
  // A bounded burst, so that a flood of connections cannot keep the loop from its requests.
  constexpr int kBurst = 32;
  for (int i = 0; i < kBurst; ++i) {
    EventLoop& loop = *loops_[next_loop_ % loops_.size()];
    Socket socket(loop.context());
    tcp::endpoint peer;
    asio::error_code error;
    acceptor_->accept(socket, peer, error);
    if (error) return error == asio::error::would_block || error == asio::error::connection_aborted;
    ++next_loop_;
    asio::dispatch(loop.context(), [&loop, accepted = std::move(socket), peer]() mutable {
      loop.adopt(std::move(accepted), to_ip_address(peer.address()));
    });
  }
  return true;
}

void ListeningPort::await_clients() {
  if (!acceptor_->is_open()) return;
  acceptor_->async_wait(tcp::acceptor::wait_read, [this](asio::error_code error) {
    if (error || !acceptor_->is_open()) return;
    if (accept_waiting()) return await_clients();
    on_each_loop([](EventLoop& loop) { loop.shed(8); });
    pause_->expires_after(std::chrono::milliseconds(10));
    pause_->async_wait([this](asio::error_code /*never cancelled*/) { await_clients(); });
  });
}

}  // namespace shorty
