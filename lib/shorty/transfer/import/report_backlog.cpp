#include "shorty/transfer/import/report_backlog.h"

#include <chrono>
#include <future>
#include <utility>

#include "shorty/base/json/json_fields.h"
#include "shorty/base/json/json_writer.h"

namespace shorty {

void ReportBacklog::relay_during(const std::function<void()>& work) {
  constexpr std::chrono::milliseconds kInterval(50);
  std::future<void> result = std::async(std::launch::async, work);
  while (result.wait_for(kInterval) != std::future_status::ready) relay();
  relay();
  result.get();
}

void ReportBacklog::rejected(std::int64_t line, const Error& error) {
  push(JsonWriter()
           .string("text", error.what())
           .string("code", code_name(error.code()))
           .integer("line", line)
           .finish());
}

void ReportBacklog::warn(std::string_view message) {
  push(JsonWriter().string("text", message).finish());
}

void ReportBacklog::progress(double share, const ImportSummary& so_far) {
  const std::lock_guard lock(mutex_);
  progress_ = {share, so_far};
}

void ReportBacklog::push(const std::string& message) {
  const std::lock_guard lock(mutex_);
  messages_.push(message);
}

std::optional<std::string> ReportBacklog::pop() {
  const std::lock_guard lock(mutex_);
  return messages_.size() == 0 ? std::nullopt : std::optional(messages_.pop());
}

void ReportBacklog::relay() {
  while (const auto message = pop()) {
    const Json json = parse_json(*message);
    JsonFields fields(json);
    const std::string text = fields.string("text").value_or("");
    if (const auto code = code_named(fields.string("code").value_or(""))) {
      listener_.rejected(fields.integer("line").value_or(0), Error(*code, text));
    } else {
      listener_.warn(text);
    }
  }
  std::unique_lock lock(mutex_);
  const std::optional<Progress> latest = std::exchange(progress_, std::nullopt);
  lock.unlock();
  if (latest) listener_.progress(latest->share, latest->so_far);
}

}  // namespace shorty
