#include "shorty/ids/schemes/sharded.h"

#include <algorithm>
#include <random>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty {
namespace {

constexpr int kSlotAfterSnowflakes = kDatacenters * kMachines;
constexpr int kSequencesPerMs = 1000;

CivilTime checked_time(UnixMs time) {
  const CivilTime civil = to_civil_utc(time);
  if (civil.year < 2000 || civil.year > 2099) {
    fail(ErrorCode::unavailable, "the clock says {}, but a sharded ID holds the years 2000 to 2099",
         format_time(time));
  }
  return civil;
}

}  // namespace

ShardWeights::ShardWeights(std::string_view what, std::string_view list) {
  for (const std::string_view entry : split(list, ',')) {
    std::string_view weight_text = entry;
    const auto number = static_cast<int>(parse_integer(fmt::format("each of the {}", what),
                                                       trim(take_until(weight_text, ':')), 0, 99));
    const auto weight = static_cast<std::uint64_t>(
        contains(entry, ':') ? parse_integer("a weight", trim(weight_text), 0, 1'000'000) : 1);
    if (std::any_of(shards_.begin(), shards_.end(),
                    [&](const Shard& shard) { return shard.number == number; })) {
      fail(ErrorCode::invalid, "the {} {} list {} twice", what, quote(list), number);
    }
    shards_.push_back({number, weight});
    total_weight_ += weight;
  }
  if (total_weight_ == 0) {
    fail(ErrorCode::invalid, "none of the {} {} is active; list them like 0,1,2:5", what,
         quote(list));
  }
}

int ShardWeights::draw(std::uint64_t random) const {
  random %= total_weight_;
  auto shard = shards_.begin();
  for (; random >= shard->weight; ++shard) random -= shard->weight;
  return shard->number;
}

ShardedGenerator::ShardedGenerator(IdStore& store, Clock& clock)
    : clock_(clock), ticks_(store, clock, kSlotAfterSnowflakes, 1, kSequencesPerMs) {}

void ShardedGenerator::take(std::int64_t count, const ShardPlan& plan,
                            const std::function<void(std::string_view)>& sink) {
  checked_time(clock_.now());  // An impossible time must not get on record.
  std::mt19937_64 random(random_number());
  ticks_.take(count, [&](const Ticks& ticks) {
    const CivilTime t = checked_time(ticks.time);
    const std::string prefix =
        fmt::format("{:02}{:02}{:02}{:02}{:02}{:02}{:010}{:03}", t.year % 100, t.month, t.day,
                    t.hour, t.minute, t.second, plan.ipv4, t.millisecond);
    for (int i = 0; i < ticks.count; ++i) {
      const int database = plan.databases.draw(random());
      const int table = plan.tables.draw(random());
      sink(fmt::format("{}{:03}{:02}{:02}", prefix, ticks.first_sequence + i, database, table));
    }
  });
}

}  // namespace shorty
