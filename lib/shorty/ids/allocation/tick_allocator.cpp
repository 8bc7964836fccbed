#include "shorty/ids/allocation/tick_allocator.h"

#include <algorithm>

#include "shorty/base/crypto.h"
#include "shorty/base/error.h"
#include "shorty/base/log.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

// Bounds how long another process on the same slot waits for its turn, or after a crash.
constexpr std::int64_t kLongestSpanMs = 200;

// A long run may trail the clock by this much, so that a commit or a late wake-up costs no IDs.
constexpr std::int64_t kLongestLagMs = 100;

}  // namespace

TickAllocator::TickAllocator(IdStore& store, Clock& clock, int first_slot, int slot_count,
                             int sequences_per_ms, GrantObserver on_grant)
    : store_(store),
      clock_(clock),
      claim_{first_slot, slot_count, static_cast<std::int64_t>(random_number() >> 1U)},
      sequences_per_ms_(sequences_per_ms),
      on_grant_(std::move(on_grant)) {}

TickAllocator::~TickAllocator() {
  if (!leased_) return;
  try {
    store_.update_ids([&](IdTable& table) {
      return_span(table, grant_, sequence_ == 0 ? cursor_ : cursor_ + 1, table.now(clock_));
      table.remove_leases(claim_.holder);
    });
  } catch (const std::exception& error) {
    log(LogLevel::debug, std::string("the machine lease is left to lapse: ") + error.what());
  }
  if (time() == last_issued_) clock_.sleep_ms(1);
}

void TickAllocator::move_to(UnixMs time) {
  cursor_ = time;
  sequence_ = 0;
}

UnixMs TickAllocator::read_clock() {
  const UnixMs now = time();
  if (now < latest_reading_ - kClockToleranceMs) {
    // Start afresh, and let the store say whether this time may be used.
    grant_ = {};
    move_to(now);
    latest_reading_ = now;
  }
  latest_reading_ = std::max(latest_reading_, now);
  return now;
}

void TickAllocator::adopt_time(UnixMs shared) {
  skew_ms_ = shared - clock_.now();
  latest_reading_ = shared;
  cursor_ = std::min(cursor_, shared + 1);
}

void TickAllocator::reserve(std::int64_t count) {
  // Under steady demand spans grow, so that few calls pay for a commit.
  const bool steady = cursor_ - grant_.end < kLongestLagMs;
  const std::int64_t needed_ms = (count - 1) / sequences_per_ms_ + 1;
  const std::int64_t length_ms =
      std::min(std::max(needed_ms, steady ? 4 * (grant_.end - grant_.start) : 0), kLongestSpanMs);
  // The store's clock may move the cursor back, and then must not find the old span to use again.
  grant_ = {};
  Grant grant;
  store_.update_ids([&](IdTable& table) {
    const std::optional<UnixMs> shared = table.shared_time();
    if (shared) adopt_time(*shared);
    const UnixMs now = shared.value_or(clock_.now());
    grant = take_span(table, claim_, std::max(cursor_, now - kLongestLagMs), length_ms, now);
    if (on_grant_) on_grant_(table, grant);
  });
  grant_ = grant;
  leased_ = true;
  move_to(grant.start);
}

void TickAllocator::wait_for_cursor(UnixMs now, std::int64_t& stalled_ms) {
  if (stalled_ms > 2 * kClockToleranceMs) {
    fail(ErrorCode::unavailable, "the clock has stopped at {}", format_time(now));
  }
  const UnixMs reading_before = latest_reading_;
  const std::int64_t pause_ms = std::min(cursor_ - now, kLongestLagMs);
  clock_.sleep_ms(pause_ms);
  stalled_ms = time() > reading_before ? 0 : stalled_ms + pause_ms;
}

void TickAllocator::take(std::int64_t count, const Sink& sink, bool spread) {
  turnstile_.pass([&] {
    std::int64_t allowed_lag_ms = 0;
    std::int64_t stalled_ms = 0;
    while (count > 0) {
      const UnixMs now = read_clock();
      if (now - cursor_ > allowed_lag_ms) move_to(now);
      if (cursor_ >= grant_.end) {
        reserve(count);
        // However slow the commit was, use what it gave, or a slow disk would never give an ID.
        allowed_lag_ms = INT64_MAX;
      } else if (cursor_ > now) {
        wait_for_cursor(now, stalled_ms);
      } else {
        if (spread && sequence_ == 0)
          sequence_ =
              static_cast<int>(random_number() % static_cast<std::uint64_t>(sequences_per_ms_));
        const auto size = std::min<std::int64_t>(count, sequences_per_ms_ - sequence_);
        const Ticks ticks{cursor_, grant_.slot, sequence_, static_cast<int>(size)};
        last_issued_ = cursor_;
        sequence_ += ticks.count;
        if (sequence_ == sequences_per_ms_) move_to(cursor_ + 1);
        count -= size;
        allowed_lag_ms = kLongestLagMs;
        sink(ticks);
      }
    }
  });
}

void TickAllocator::keep_lease() {
  store_.update_ids([&](IdTable& table) { renew_lease(table, claim_, table.now(clock_)); });
  leased_ = true;
}

}  // namespace shorty
