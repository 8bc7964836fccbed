#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "shorty/base/time/clock.h"
#include "shorty/ids/allocation/id_store.h"
#include "shorty/ids/allocation/range_service.h"
#include "shorty/ids/allocation/turnstile.h"

namespace shorty {

/// Which counter to use, and what it may count to.
struct CounterSpec {
  /// Its name in the store, and in messages.
  std::string name;
  std::int64_t step = 1;
  std::int64_t offset = 0;
  std::int64_t last_value = INT64_MAX;
  /// Keeps the counter at or above a floor; see counter_floor.h.
  bool follows_clock = false;
};

/// Hands out a named counter's values, reserving them from the store a range at a time.
/// Values never repeat, also across processes; a crash leaves a gap. Thread-safe.
class RangeAllocator {
 public:
  using Sink = std::function<void(std::int64_t value)>;

  /// With a `range_size` of 1 it reserves just what is asked for. With more, it fetches the next
  /// range in the background while the one in hand lasts. Ranges come from `service` if there is
  /// one and it answers; they then need not rise, and skip_to does not apply.
  RangeAllocator(IdStore& store, const Clock& clock, CounterSpec spec, std::int64_t range_size,
                 RangeService* service = nullptr);
  ~RangeAllocator();

  /// Gives `count` rising values to `sink`, which runs under this object's lock, or none at all.
  /// Throws Error(unavailable) if the store fails or the counter is exhausted, and
  /// Error(invalid) if the counter has another step or offset.
  void take(std::int64_t count, const Sink& sink);

  /// Makes the next value the first at or above `value`. Throws Error(invalid) if that is
  /// spent, in another process's hands, or past the end.
  void skip_to(std::int64_t value);

 private:
  struct Prefetch;

  [[nodiscard]] std::int64_t capacity() const;
  [[nodiscard]] std::int64_t in_hand() const;
  Counter load(IdTable& table) const;
  [[nodiscard]] Range reserve(std::int64_t needed, std::int64_t wanted) const;
  [[nodiscard]] Range obtain(std::int64_t needed) const;
  void collect_prefetch();

  IdStore& store_;
  const Clock& clock_;
  const CounterSpec spec_;
  const std::int64_t range_size_;
  RangeService* const service_;
  Turnstile turnstile_;
  std::vector<Range> ranges_;
  std::unique_ptr<Prefetch> prefetch_;
};

}  // namespace shorty
