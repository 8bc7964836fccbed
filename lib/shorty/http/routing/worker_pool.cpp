#include "shorty/http/routing/worker_pool.h"

#include <sched.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace shorty {

struct WorkerPool::State {
  std::mutex mutex;
  std::condition_variable wake;
  std::deque<std::function<void()>> queue;
  std::vector<std::thread> threads;
  std::size_t idle = 0;
  bool stopping = false;
};

WorkerPool::WorkerPool(std::size_t max_threads, std::size_t max_queued)
    : max_threads_(max_threads), max_queued_(max_queued), state_(std::make_unique<State>()) {}

WorkerPool::~WorkerPool() { finish(); }

void WorkerPool::finish() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->stopping = true;
  }
  state_->wake.notify_all();
  for (std::thread& thread : state_->threads) thread.join();
  state_->threads.clear();
}

bool WorkerPool::submit(std::function<void()> task) {
  {
    const std::scoped_lock lock(state_->mutex);
    if (state_->queue.size() >= max_queued_) return false;
    if (state_->queue.size() >= state_->idle && state_->threads.size() < max_threads_) {
      try {
        state_->threads.emplace_back([this] { work(); });
      } catch (const std::system_error&) {
        if (state_->threads.empty()) return false;
      }
    }
    state_->queue.push_back(std::move(task));
  }
  state_->wake.notify_one();
  return true;
}

void WorkerPool::work() {
#ifdef __linux__
  // A thread that wakes then lets the event loop finish its round, which halves the switches.
  const sched_param usual_priority{};
  sched_setscheduler(0, SCHED_BATCH, &usual_priority);
#endif
  std::unique_lock lock(state_->mutex);
  while (true) {
    ++state_->idle;
    state_->wake.wait(lock, [&] { return state_->stopping || !state_->queue.empty(); });
    --state_->idle;
    if (state_->queue.empty()) return;
    const std::function<void()> task = std::move(state_->queue.front());
    state_->queue.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace shorty
