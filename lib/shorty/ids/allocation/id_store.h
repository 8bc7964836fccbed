#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shorty/base/time/clock.h"

namespace shorty {

/// What all of a database's generators share.
struct IdState {
  /// The 16-byte FF1 key.
  std::string secret;
  /// The instant from which the floor of the encrypted counters rises.
  UnixMs counter_origin = 0;
  /// The latest time that any generator has read from its clock.
  UnixMs latest_clock = 0;
};

/// A counter's value number `i` is `offset + i * step`. Those below `taken` are spent.
struct Counter {
  std::int64_t taken = 0;
  std::int64_t step = 1;
  std::int64_t offset = 0;
};

/// What a counter that follows the clock remembers; see counter_floor.h.
struct CounterFloor {
  /// The latest time that it has gone by, lift included.
  UnixMs reached = 0;
  /// What has been added to the clock to make up for clocks that were ahead.
  std::int64_t lift_ms = 0;
};

/// The milliseconds from `start` up to `end`, in which one slot may have issued IDs.
struct Span {
  UnixMs start = 0;
  UnixMs end = 0;
  /// What the clock said when the span last grew.
  UnixMs taken_at = 0;
};

struct Lease {
  int slot = 0;
  std::int64_t holder = 0;
  UnixMs expires_at = 0;
};

/// The generators' records, inside one transaction.
class IdTable {
 public:
  virtual ~IdTable() = default;

  /// The time by a store that has its own clock. All processes then go by it, whatever theirs say.
  virtual std::optional<UnixMs> shared_time() = 0;
  UnixMs now(const Clock& own) {
    const std::optional<UnixMs> shared = shared_time();
    return shared ? *shared : own.now();
  }

  virtual IdState state() = 0;
  /// The secret never changes, so it is not written.
  virtual void put_state(const IdState& state) = 0;

  virtual std::optional<Counter> counter(std::string_view name) = 0;
  virtual void put_counter(std::string_view name, const Counter& counter) = 0;
  virtual std::optional<CounterFloor> counter_floor(std::string_view name) = 0;
  virtual void put_counter_floor(std::string_view name, const CounterFloor& floor) = 0;

  /// The IDs from `first` to `last` that links have, rising.
  virtual std::vector<std::int64_t> link_ids_between(std::int64_t first, std::int64_t last) = 0;

  /// Earliest first. A slot's spans are told apart by their start.
  virtual std::vector<Span> spans(int slot) = 0;
  virtual void put_span(int slot, const Span& span) = 0;
  virtual void remove_span(int slot, UnixMs start) = 0;

  virtual std::vector<Lease> leases() = 0;
  virtual void put_lease(const Lease& lease) = 0;
  virtual void remove_leases(std::int64_t holder) = 0;
};

class IdStore {
 public:
  virtual ~IdStore() = default;

  /// Runs `update` alone among all processes, and returns once its changes are on disk.
  /// Throws what `update` throws, or Error(unavailable), after which the changes may or may not
  /// have been made, so nothing that they reserved may be used. Thread-safe.
  virtual void update_ids(const std::function<void(IdTable&)>& update) = 0;
};

}  // namespace shorty
