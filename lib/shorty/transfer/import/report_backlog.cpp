#include "shorty/transfer/import/report_backlog.h"

#include <chrono>
#include <future>
#include <utility>

namespace shorty {

void ReportBacklog::relay_during(const std::function<void()>& work) {
  constexpr std::chrono::milliseconds kInterval(50);
  std::future<void> result = std::async(std::launch::async, work);
  while (result.wait_for(kInterval) != std::future_status::ready) relay();
  relay();
  result.get();
}

void ReportBacklog::progress(double share, const ImportSummary& so_far) {
  const std::lock_guard lock(mutex_);
  progress_ = {share, so_far};
}

void ReportBacklog::write(const std::string& message) {
  const std::lock_guard lock(mutex_);
  messages_.push(message);
}

std::optional<std::string> ReportBacklog::pop() {
  const std::lock_guard lock(mutex_);
  return messages_.size() == 0 ? std::nullopt : std::optional(messages_.pop());
}

void ReportBacklog::relay() {
  while (const auto message = pop()) replay_message(*message, listener_);
  std::unique_lock lock(mutex_);
  const std::optional<Progress> latest = std::exchange(progress_, std::nullopt);
  lock.unlock();
  if (latest) listener_.progress(latest->share, latest->so_far);
}

}  // namespace shorty
