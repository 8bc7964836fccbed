#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace shorty {

/// Lends up to `size` connections, each to one thread at a time. It opens them as they are needed,
/// and drops those that are no longer `is_usable()`. A borrower waits while all are out, or no more
/// can be opened, so what borrowers do must have a timeout. Thread-safe.
template <typename Connection>
class Pool {
 public:
  Pool(std::size_t size, std::function<std::unique_ptr<Connection>()> open)
      : size_(size), open_(std::move(open)) {
    idle_.reserve(size);
  }

  /// Throws what `use` throws or, if there is no connection at all, what `open` threw.
  template <typename Use>
  auto lend(const Use& use) {
    const std::unique_ptr<Connection, GiveBack> loan(take(), GiveBack{this});
    return use(*loan);
  }

 private:
  struct GiveBack {
    Pool* pool;
    void operator()(Connection* connection) const {
      std::unique_lock lock(pool->mutex_);
      pool->idle_.emplace_back(connection);
      --pool->lent_;
      lock.unlock();
      pool->changed_.notify_one();
    }
  };

  Connection* take() {
    std::unique_lock lock(mutex_);
    std::exception_ptr refusal;
    while (true) {
      while (!idle_.empty() && !idle_.back()->is_usable()) {
        idle_.pop_back();
        // Only one borrower was woken for it, and now any may have to open another or give up.
        changed_.notify_all();
      }
      if (!idle_.empty()) {
        Connection* connection = idle_.back().release();
        idle_.pop_back();
        ++lent_;
        return connection;
      }
      if (refusal && lent_ == 0) std::rethrow_exception(refusal);
      if (refusal || lent_ + opening_ >= size_) {
        changed_.wait(lock);
        continue;
      }
      std::unique_ptr<Connection> opened;
      ++opening_;
      lock.unlock();
      try {
        opened = open_();
      } catch (...) {
        refusal = std::current_exception();
      }
      lock.lock();
      --opening_;
      changed_.notify_all();
      if (!opened) continue;
      ++lent_;
      return opened.release();
    }
  }

  const std::size_t size_;
  const std::function<std::unique_ptr<Connection>()> open_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t lent_ = 0;
  std::size_t opening_ = 0;
};

}  // namespace shorty
