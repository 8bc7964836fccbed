#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace shorty {

// Each event loop has a slot of its own, so that what is kept by slot is shared with no other loop.
// All other threads share slot 0.

inline constexpr std::size_t kThreadSlots = 33;

/// Slots lie this far apart, so that no two share a line of the processor's cache.
inline constexpr std::size_t kCacheLineBytes = 64;

inline thread_local std::size_t this_thread_slot = 0;

inline void take_own_thread_slot() {
  static std::atomic<std::size_t> taken{0};
  this_thread_slot = 1 + taken++ % (kThreadSlots - 1);
}

/// A readers' and writer's lock in which a reader locks only its slot, and a writer all in use.
class ReadMostlyMutex {
 public:
  /// The mutex that this thread locks to read.
  std::mutex& for_reading() {
    Slot& slot = slots_.at(this_thread_slot);
    if (this_thread_slot >= used_.load(std::memory_order_acquire)) {
      const std::scoped_lock no_writer(slots_.front().mutex);
      used_ = std::max(used_.load(), this_thread_slot + 1);
    }
    return slot.mutex;
  }

  void lock() {
    for (std::size_t i = 0; i < used_; ++i) slots_.at(i).mutex.lock();
  }

  void unlock() {
    for (std::size_t i = used_; i > 0; --i) slots_.at(i - 1).mutex.unlock();
  }

 private:
  struct alignas(kCacheLineBytes) Slot {
    std::mutex mutex;
  };

  std::array<Slot, kThreadSlots> slots_;
  /// It grows only under the first slot's mutex, which a writer holds.
  std::atomic<std::size_t> used_{1};
};

/// A sum to which the loops add without taking turns at one place in memory.
class SlottedCount {
 public:
  void add(std::int64_t more) {
    slots_.at(this_thread_slot).count.fetch_add(more, std::memory_order_relaxed);
  }

  [[nodiscard]] std::int64_t sum() const {
    std::int64_t total = 0;
    for (const Slot& slot : slots_) total += slot.count;
    return total;
  }

 private:
  struct alignas(kCacheLineBytes) Slot {
    std::atomic<std::int64_t> count{0};
  };

  std::array<Slot, kThreadSlots> slots_;
};

}  // namespace shorty
