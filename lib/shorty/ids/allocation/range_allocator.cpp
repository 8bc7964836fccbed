#include "shorty/ids/allocation/range_allocator.h"

#include <algorithm>
#include <future>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/ids/allocation/counter_floor.h"

namespace shorty {
namespace {

// A lost block is a gap, and puts the counter ahead of its floor, which covers this many in 10 s.
constexpr std::int64_t kBlockSize = 100'000;

}  // namespace

struct RangeAllocator::Prefetch {
  std::future<Range> range;
};

RangeAllocator::RangeAllocator(IdStore& store, const Clock& clock, CounterSpec spec,
                               std::int64_t range_size, RangeService* service)
    : store_(store),
      clock_(clock),
      spec_(std::move(spec)),
      range_size_(range_size),
      service_(service) {}

RangeAllocator::~RangeAllocator() = default;

std::int64_t RangeAllocator::capacity() const {
  return std::min((spec_.last_value - spec_.offset) / spec_.step, INT64_MAX - 1) + 1;
}

std::int64_t RangeAllocator::in_hand() const {
  std::int64_t count = 0;
  for (const Range& range : ranges_) count += range.count;
  return count;
}

Counter RangeAllocator::load(IdTable& table) const {
  Counter counter = table.counter(spec_.name).value_or(Counter{0, spec_.step, spec_.offset});
  if (counter.step != spec_.step || counter.offset != spec_.offset) {
    fail(ErrorCode::invalid,
         "the counter {} has step {} and offset {}, not {} and {}; use those or another name",
         quote(spec_.name), counter.step, counter.offset, spec_.step, spec_.offset);
  }
  if (spec_.follows_clock) {
    counter.taken = std::max(counter.taken, advance_floor(table, spec_.name, counter.taken,
                                                          capacity(), table.now(clock_)));
  }
  return counter;
}

Range RangeAllocator::reserve(std::int64_t needed, std::int64_t wanted) const {
  Range range;
  store_.update_ids([&](IdTable& table) {
    Counter counter = load(table);
    const std::int64_t left = std::max<std::int64_t>(capacity() - counter.taken, 0);
    if (left < needed) {
      fail(ErrorCode::unavailable, "the counter {} is exhausted: it has {} values left",
           quote(spec_.name), left);
    }
    range = {counter.taken, std::min(wanted, left)};
    counter.taken += range.count;
    table.put_counter(spec_.name, counter);
  });
  return range;
}

Range RangeAllocator::obtain(std::int64_t needed) const {
  const std::int64_t wanted = std::max(needed, range_size_);
  if (service_ == nullptr || wanted >= kBlockSize) return reserve(needed, wanted);
  try {
    if (const auto range = service_->take(spec_.name, wanted)) return *range;
  } catch (const Error&) {
    return reserve(needed, wanted);
  }
  const Range block = reserve(needed, kBlockSize);
  if (block.count <= wanted) return block;
  try {
    service_->supply(spec_.name, {block.first + wanted, block.count - wanted});
  } catch (const Error&) {
    // It may have arrived all the same, so the rest of the block is left as a gap.
  }
  return {block.first, wanted};
}

void RangeAllocator::collect_prefetch() {
  const std::unique_ptr<Prefetch> prefetch = std::move(prefetch_);
  if (!prefetch) return;
  try {
    ranges_.push_back(prefetch->range.get());
  } catch (const Error&) {
    // If the fault lasts, the next reservation reports it to its caller.
  }
}

void RangeAllocator::take(std::int64_t count, const Sink& sink) {
  turnstile_.pass([&] {
    if (in_hand() < count) collect_prefetch();
    if (const std::int64_t missing = count - in_hand(); missing > 0) {
      ranges_.push_back(obtain(missing));
    }
    for (; count > 0; --count) {
      const std::int64_t index = ranges_.front().first++;
      if (--ranges_.front().count == 0) ranges_.erase(ranges_.begin());
      sink(spec_.offset + index * spec_.step);
    }
    if (range_size_ > 1 && !prefetch_ && in_hand() < range_size_) {
      // Where no thread can be started, the work is put off until the range is needed.
      prefetch_ = std::make_unique<Prefetch>(Prefetch{
          std::async(std::launch::async | std::launch::deferred, [this] { return obtain(1); })});
    }
  });
}

void RangeAllocator::skip_to(std::int64_t value) {
  turnstile_.pass([&] {
    const std::int64_t index =
        value <= spec_.offset ? 0 : (value - spec_.offset - 1) / spec_.step + 1;
    if (index >= capacity()) {
      fail(ErrorCode::invalid, "the counter {} has no value at or above {}", quote(spec_.name),
           value);
    }
    collect_prefetch();
    const auto holder = std::find_if(ranges_.begin(), ranges_.end(), [&](const Range& range) {
      return index >= range.first && index - range.first < range.count;
    });
    if (holder != ranges_.end()) {
      *holder = {index, holder->count - (index - holder->first)};
      ranges_.erase(ranges_.begin(), holder);
      return;
    }
    store_.update_ids([&](IdTable& table) {
      Counter counter = load(table);
      if (index < counter.taken) {
        fail(ErrorCode::invalid, "the counter {} only moves forward, and values up to {} are taken",
             quote(spec_.name), spec_.offset + (counter.taken - 1) * spec_.step);
      }
      counter.taken = index;
      table.put_counter(spec_.name, counter);
    });
    ranges_.clear();
  });
}

}  // namespace shorty
