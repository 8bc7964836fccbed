#include "shorty/service/events/change_feed.h"

#include <algorithm>

#include "shorty/base/error.h"

namespace shorty {
namespace {

// With a tick of the job that reads the log, this keeps the promise that an edit shows in a second.
constexpr std::int64_t kLongestGapMs = 700;
constexpr std::int64_t kLongestWaitMs = 500;

}  // namespace

void ChangeFeed::start() {
  store_.read_briefly([&](Tables& tables) { position_ = tables.links.changes_since({}).position; });
  if (store_.is_remote()) {
    // Reading back lets a new node use what the others have put in the shared cache.
    position_ = std::max<std::int64_t>(position_ - kChangesKept * 9 / 10, 0);
    const std::scoped_lock lock(mutex_);
    floor_ = position_;
  }
  started_ = true;
}

void ChangeFeed::catch_up() {
  const std::scoped_lock reading(reading_);
  const std::int64_t asked_ms = clock_.steady_ms();
  KeyChanges changes;
  if (!started_) start();
  store_.read_briefly([&](Tables& tables) { changes = tables.links.changes_since(position_); });
  // In this order, a copy that passed as unchanged a moment ago is still kept out of the cache.
  if (store_.is_remote()) apply(changes);
  if (changes.incomplete) cache_.clear();
  for (const std::string& key : changes.keys) cache_.forget(key);
  position_ = changes.position;
  const std::scoped_lock lock(mutex_);
  read_ms_ = asked_ms;
  caught_up_.notify_all();
}

void ChangeFeed::catch_up_on_own_change() {
  try {
    if (started_ && store_.is_remote()) catch_up();
  } catch (const Error&) {
    // The change is made. The next reading brings it, as it does to the other nodes.
  }
}

void ChangeFeed::apply(const KeyChanges& changes) {
  const std::scoped_lock lock(mutex_);
  if (changes.incomplete) {
    recent_.clear();
    latest_.clear();
    floor_ = changes.position;
    return;
  }
  for (const std::string& key : changes.keys) {
    recent_.push_back(key);
    latest_[key] = floor_ + std::ssize(recent_);
  }
  for (; std::ssize(recent_) > kChangesKept; recent_.pop_front()) {
    if (latest_.at(recent_.front()) == ++floor_) latest_.erase(recent_.front());
  }
}

bool ChangeFeed::is_unchanged(std::string_view key, std::int64_t read_at) {
  const std::scoped_lock lock(mutex_);
  const auto change = latest_.find(key);
  return started_ && read_at >= floor_ && (change == latest_.end() || change->second <= read_at);
}

void ChangeFeed::pulse() {
  const std::int64_t now_ms = clock_.steady_ms();
  if (now_ms > next_pulse_by_ms_) thawed_ms_ = now_ms;
  next_pulse_by_ms_ = now_ms + kLongestGapMs;
}

bool ChangeFeed::is_late() const {
  const std::int64_t pulse_by_ms = next_pulse_by_ms_;
  if (pulse_by_ms == INT64_MAX) return false;
  const std::int64_t now_ms = clock_.steady_ms();
  const std::int64_t read_ms = read_ms_;
  if (now_ms - read_ms <= kLongestGapMs) return false;
  return now_ms > pulse_by_ms || now_ms < thawed_ms_ + kLongestWaitMs;
}

void ChangeFeed::await() {
  if (!is_late()) return;
  std::unique_lock lock(mutex_);
  caught_up_.wait_for(lock, std::chrono::milliseconds(kLongestWaitMs), [&] { return !is_late(); });
}

}  // namespace shorty
