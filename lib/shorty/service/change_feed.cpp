#include "shorty/service/change_feed.h"

#include <algorithm>

#include "shorty/base/error.h"

namespace shorty {
namespace {

// With a request's own time, this keeps the promise that an edit shows within a second.
constexpr std::int64_t kTrustMs = 900;
// Two ticks of the job that reads the log.
constexpr std::chrono::milliseconds kLongestWait(400);
constexpr std::int64_t kWhileAway = INT64_MAX;

}  // namespace

void ChangeFeed::start() {
  store_.read([&](Tables& tables) { position_ = tables.links.changes_since({}).position; });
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
  try {
    if (!started_) start();
    store_.read([&](Tables& tables) { changes = tables.links.changes_since(position_); });
  } catch (const Error&) {
    trust_until(kWhileAway);
    throw;
  }
  // In this order, a copy that passed as unchanged a moment ago is still kept out of the cache.
  if (store_.is_remote()) apply(changes);
  if (changes.incomplete) cache_.clear();
  for (const std::string& key : changes.keys) cache_.forget(key);
  position_ = changes.position;
  if (store_.is_remote()) trust_until(asked_ms + kTrustMs);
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

void ChangeFeed::trust_until(std::int64_t steady_ms) {
  const std::scoped_lock lock(mutex_);
  trusted_until_ms_ = steady_ms;
  caught_up_.notify_all();
}

bool ChangeFeed::is_late() const {
  const std::int64_t until_ms = trusted_until_ms_;
  return until_ms != kWhileAway && clock_.steady_ms() > until_ms;
}

void ChangeFeed::await() {
  if (!is_late()) return;
  std::unique_lock lock(mutex_);
  if (caught_up_.wait_for(lock, kLongestWait, [&] { return !is_late(); })) return;
  trusted_until_ms_ = kWhileAway;
  caught_up_.notify_all();
}

}  // namespace shorty
