#include "shorty/http/transport/event_loop.h"

#include "shorty/base/concurrency/thread_slots.h"

namespace shorty {
namespace {

constexpr std::chrono::milliseconds kTick(250);
constexpr std::chrono::milliseconds kDrainingTick(10);

// Leaves time, within the two seconds that a stop may take, to write the last visit counts.
constexpr std::int64_t kDrainGraceMs = 1200;

}  // namespace

EventLoop::EventLoop(RequestHandler& handler, TlsIdentity* tls,
                     std::atomic<std::size_t>& held_bytes, std::size_t max_connections)
    : group_{handler, tls, held_bytes, {}, {}}, max_connections_(max_connections) {}

void EventLoop::run() {
  take_own_thread_slot();
  tick();
  context_.run();
}

void EventLoop::tick() {
  group_.now_ms = system_clock().steady_ms();
  for (auto next = group_.connections.begin(); next != group_.connections.end();) {
    const std::shared_ptr<Connection> connection = *next++;
    if (connection->is_busy()) continue;
    connection->close_if_overdue();
    if (group_.draining && (connection->is_idle() || group_.now_ms > drain_deadline_ms_)) {
      connection->close();
    }
  }
  if (group_.draining && group_.connections.empty()) return;
  schedule_tick();
}

void EventLoop::schedule_tick() {
  timer_.expires_after(group_.draining ? kDrainingTick : kTick);
  timer_.async_wait([this](asio::error_code error) {
    if (!error) tick();
  });
}

void EventLoop::adopt(Socket socket, const IpAddress& peer) {
  // After the process has stood still, the last tick's time would make it overdue at once.
  group_.now_ms = system_clock().steady_ms();
  if (group_.connections.size() >= max_connections_) shed(1);
  if (group_.connections.size() >= max_connections_) return;
  std::make_shared<Connection>(group_, std::move(socket), peer)->start();
}

void EventLoop::shed(std::size_t count) {
  for (auto next = group_.connections.begin(); count > 0 && next != group_.connections.end();) {
    const std::shared_ptr<Connection> connection = *next++;
    if (connection->is_busy()) continue;
    connection->close();
    --count;
  }
}

void EventLoop::drain() {
  group_.draining = true;
  drain_deadline_ms_ = system_clock().steady_ms() + kDrainGraceMs;
  // Not at once: a request that has been read may still be in the queue behind this call.
  schedule_tick();
}

}  // namespace shorty
