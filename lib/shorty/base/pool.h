#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace shorty {

/// Lends up to `size` objects, each to one thread at a time, and makes them as they are needed.
/// A borrower waits while all are out, so what borrowers do must have a timeout. Thread-safe.
template <typename Item>
class Pool {
 public:
  Pool(std::size_t size, std::function<std::unique_ptr<Item>()> make)
      : unmade_(size), make_(std::move(make)) {
    idle_.reserve(size);
  }

  template <typename Use>
  auto lend(const Use& use) {
    const Loan loan(take(), GiveBack{this});
    return use(*loan);
  }

 private:
  struct GiveBack {
    Pool* pool;
    void operator()(Item* item) const {
      const std::scoped_lock lock(pool->mutex_);
      pool->idle_.emplace_back(item);
      pool->returned_.notify_one();
    }
  };
  using Loan = std::unique_ptr<Item, GiveBack>;

  Item* take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty() || unmade_ > 0; });
    if (idle_.empty()) {
      idle_.push_back(make_());
      --unmade_;
    }
    Item* item = idle_.back().release();
    idle_.pop_back();
    return item;
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Item>> idle_;
  std::size_t unmade_;
  const std::function<std::unique_ptr<Item>()> make_;
};

}  // namespace shorty
