#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "shorty/ids/allocation/tick_allocator.h"

namespace shorty {

/// The active databases or tables, each with its share of new rows.
class ShardWeights {
 public:
  /// Reads `1,2,3:5`: numbers from 0 to 99, each with a weight that defaults to 1.
  /// Throws Error(invalid), naming `what`.
  ShardWeights(std::string_view what, std::string_view list);

  /// The shard that a uniformly random number draws.
  [[nodiscard]] int draw(std::uint64_t random) const;

 private:
  struct Shard {
    int number;
    std::uint64_t weight;
  };

  std::vector<Shard> shards_;
  std::uint64_t total_weight_ = 0;
};

struct ShardPlan {
  std::uint32_t ipv4;
  ShardWeights databases;
  ShardWeights tables;
};

/// Issues IDs of 32 decimal digits: UTC `yyMMddHHmmss`, 10 of IPv4 address, 6 of sequence, 2 of
/// database and 2 of table. The sequence is the millisecond and a count within it, reserved from
/// the store, so processes with one address never collide. Thread-safe.
class ShardedGenerator {
 public:
  ShardedGenerator(IdStore& store, Clock& clock);

  /// Fails as TickAllocator does, and outside the years 2000 to 2099.
  void take(std::int64_t count, const ShardPlan& plan,
            const std::function<void(std::string_view id)>& sink);

 private:
  const Clock& clock_;
  TickAllocator ticks_;
};

}  // namespace shorty
