#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>

#include "shorty/base/concurrency/shared_failure.h"
#include "shorty/base/string_map.h"

namespace shorty {

/// Lets callers who want the same key at the same time share one fetch. `Result` is a pointer or
/// an optional. An empty one is shared only with those who came before the fetch began, since the
/// thing may have been made meanwhile; the others share the next fetch. Thread-safe.
template <typename Result>
class SingleFlight {
 public:
  /// Throws what the shared `fetch` threw.
  template <typename Fetch>
  Result get(std::string_view key, const Fetch& fetch) {
    std::unique_lock lock(mutex_);
    const std::uint64_t arrival = departures_;
    for (auto found = flights_.find(key); found != flights_.end(); found = flights_.find(key)) {
      const std::shared_ptr<Flight> flight = found->second;
      flight->wake.wait(lock, [&] { return flight->landed; });
      if (flight->failure || flight->result || flight->number > arrival) return flight->outcome();
    }
    const auto flight = std::make_shared<Flight>();
    flight->number = ++departures_;
    flights_.emplace(key, flight);
    lock.unlock();
    try {
      flight->result = fetch();
    } catch (...) {
      flight->failure = SharedFailure::current();
    }
    lock.lock();
    flight->landed = true;
    flights_.erase(flights_.find(key));
    flight->wake.notify_all();
    return flight->outcome();
  }

 private:
  struct Flight {
    std::uint64_t number = 0;
    bool landed = false;
    Result result{};
    SharedFailure failure;
    std::condition_variable wake;

    Result outcome() const {
      failure.throw_if_any();
      return result;
    }
  };

  std::mutex mutex_;
  StringMap<std::shared_ptr<Flight>> flights_;
  std::uint64_t departures_ = 0;
};

}  // namespace shorty
