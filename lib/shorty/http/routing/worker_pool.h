#pragma once

#include <functional>
#include <memory>

namespace shorty {

/// Threads for work that may wait, started as they are needed, behind a bounded queue. Thread-safe.
class WorkerPool {
 public:
  WorkerPool(std::size_t max_threads, std::size_t max_queued);

  /// Finishes the queued tasks first.
  ~WorkerPool();

  /// False if the queue is full. The task must not throw.
  [[nodiscard]] bool submit(std::function<void()> task);

  /// Runs what is queued, and ends the threads, as the destructor does. Submit nothing after it.
  void finish();

 private:
  struct State;

  void work();

  const std::size_t max_threads_;
  const std::size_t max_queued_;
  std::unique_ptr<State> state_;
};

}  // namespace shorty
