#pragma once

#include <functional>

#include "shorty/ids/allocation/span_ledger.h"
#include "shorty/ids/allocation/turnstile.h"

namespace shorty {

/// `count` consecutive sequence numbers of one slot and millisecond.
struct Ticks {
  UnixMs time = 0;
  int slot = 0;
  int first_sequence = 0;
  int count = 0;
};

/// Hands out (time, slot, sequence) triples that no process on the same store has had or will
/// have, and whose time is never ahead of the clock. Thread-safe.
class TickAllocator {
 public:
  using Sink = std::function<void(const Ticks&)>;
  /// Runs under this object's lock, in the transaction that takes each span.
  using GrantObserver = std::function<void(IdTable&, const Grant&)>;

  TickAllocator(IdStore& store, Clock& clock, int first_slot, int slot_count, int sequences_per_ms,
                GrantObserver on_grant = {});

  /// Returns the lease and the unused time, and outlasts the last millisecond used, so that a
  /// later process's IDs are larger.
  ~TickAllocator();

  /// `sink` runs under this object's lock. Throws Error(unavailable) if the store fails, or if the
  /// clock has stopped or is behind by more than kClockToleranceMs. With `spread`, each
  /// millisecond's sequence starts at a random value, and the values below it go unused.
  void take(std::int64_t count, const Sink& sink, bool spread = false);

  /// Keeps the slot through a quiet time. Call it more often than kLeaseMs.
  void keep_lease();

 private:
  [[nodiscard]] UnixMs time() const { return clock_.now() + skew_ms_; }
  UnixMs read_clock();
  void adopt_time(UnixMs shared);
  void move_to(UnixMs time);
  void reserve(std::int64_t count);
  void wait_for_cursor(UnixMs now, std::int64_t& stalled_ms);

  IdStore& store_;
  Clock& clock_;
  const SlotClaim claim_;
  const int sequences_per_ms_;
  const GrantObserver on_grant_;
  Turnstile turnstile_;
  Grant grant_;
  std::atomic<bool> leased_{false};
  /// The next tick to give out.
  UnixMs cursor_ = 0;
  int sequence_ = 0;
  /// How far the store's clock, if it has one, was ahead of this process's at the last span.
  std::int64_t skew_ms_ = 0;
  UnixMs latest_reading_ = 0;
  UnixMs last_issued_ = 0;
};

}  // namespace shorty
