#include "shorty/service/events/recent_changes.h"

#include "shorty/links/keys/spelling.h"

namespace shorty {

void RecentChanges::add(const Notices& notices) {
  const std::scoped_lock lock(mutex_);
  if (notices.incomplete || floor_ == INT64_MAX) {
    stems_.clear();
    latest_.clear();
    floor_ = notices.last - std::ssize(notices.keys);
  }
  for (const std::vector<std::string>& keys : notices.keys) {
    std::vector<std::int64_t>& stems = stems_.emplace_back();
    for (const std::string& key : keys) {
      latest_[stems.emplace_back(place_of(key).stem)] = floor_ + std::ssize(stems_);
    }
  }
  for (; std::ssize(stems_) > kMaxNotices; stems_.pop_front()) {
    ++floor_;
    for (const std::int64_t stem : stems_.front()) {
      const auto found = latest_.find(stem);
      if (found != latest_.end() && found->second == floor_) latest_.erase(found);
    }
  }
}

bool RecentChanges::is_unchanged(std::int64_t stem, std::int64_t read_at) {
  const std::scoped_lock lock(mutex_);
  const auto change = latest_.find(stem);
  return read_at >= floor_ && (change == latest_.end() || change->second <= read_at);
}

}  // namespace shorty
