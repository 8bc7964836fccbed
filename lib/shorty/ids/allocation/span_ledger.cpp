#include "shorty/ids/allocation/span_ledger.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxSpansPerSlot = 64;
constexpr std::size_t kNewestSpansKeptApart = 16;

/// Best first: the holder's own slot, then free ones, then others' from a random start.
std::vector<int> rank_slots(const std::vector<Lease>& leases, const SlotClaim& claim, UnixMs now) {
  std::vector<std::pair<std::int64_t, int>> ranked;
  for (int i = 0; i < claim.slot_count; ++i) {
    const int slot = claim.first_slot + i;
    std::int64_t rank = 0;
    for (const Lease& lease : leases) {
      if (lease.slot != slot) continue;
      const bool live = lease.expires_at > now && lease.expires_at <= now + 2 * kLeaseMs;
      if (live) rank = 1 + (claim.holder % claim.slot_count + i) % claim.slot_count;
      if (lease.holder == claim.holder) rank = -1;
    }
    ranked.emplace_back(rank, slot);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<int> slots;
  slots.reserve(ranked.size());
  for (const auto& entry : ranked) slots.push_back(entry.second);
  return slots;
}

void hold_slot(IdTable& table, const std::vector<Lease>& leases, int slot, std::int64_t holder,
               UnixMs now) {
  const bool shared = std::any_of(leases.begin(), leases.end(), [&](const Lease& lease) {
    return lease.slot == slot && lease.holder != holder && lease.expires_at > now &&
           lease.expires_at <= now + 2 * kLeaseMs;
  });
  table.remove_leases(holder);
  if (!shared) table.put_lease({slot, holder, now + kLeaseMs});
}

struct Opening {
  UnixMs start = 0;
  UnixMs end = INT64_MAX;
  /// The wait until `start` is long, and is due to a clock that was ahead, not to a queue.
  bool excluded = false;
};

Opening first_opening(const std::vector<Span>& spans, UnixMs earliest, UnixMs now) {
  Opening opening{.start = earliest};
  for (const Span& span : spans) {
    if (span.end <= opening.start) continue;
    if (span.start > opening.start) {
      opening.end = span.start;
      break;
    }
    opening.start = span.end;
    opening.excluded |= std::min(span.taken_at, span.end) > now + kClockToleranceMs;
  }
  return opening;
}

/// Closes the smallest of the older gaps. Wide and recent ones are where a corrected clock lands.
void merge_closest(IdTable& table, int slot, const std::vector<Span>& spans) {
  const auto gap_before = [&](std::size_t i) { return spans[i].start - spans[i - 1].end; };
  std::size_t closest = 1;
  for (std::size_t i = 2; i < spans.size() - kNewestSpansKeptApart; ++i) {
    if (gap_before(i) < gap_before(closest)) closest = i;
  }
  table.remove_span(slot, spans[closest].start);
  table.put_span(slot, {spans[closest - 1].start, spans[closest].end, spans[closest].taken_at});
}

void record(IdTable& table, const std::vector<Span>& spans, const Grant& grant, UnixMs now) {
  const auto before = std::find_if(spans.rbegin(), spans.rend(),
                                   [&](const Span& span) { return span.end <= grant.start; });
  if (before != spans.rend() && grant.start - before->end <= kClockToleranceMs) {
    table.put_span(grant.slot, {before->start, grant.end, now});
    return;
  }
  table.put_span(grant.slot, {grant.start, grant.end, now});
  if (spans.size() >= kMaxSpansPerSlot) merge_closest(table, grant.slot, table.spans(grant.slot));
}

}  // namespace

Grant take_span(IdTable& table, const SlotClaim& claim, UnixMs earliest, std::int64_t length_ms,
                UnixMs now) {
  IdState state = table.state();
  if (state.latest_clock - now > kClockToleranceMs) {
    fail(ErrorCode::unavailable,
         "the clock is {} behind the last ID, issued at {}; correct the clock or, if it is right "
         "now, run 'shorty accept-clock'",
         format_duration(state.latest_clock - now), format_time(state.latest_clock));
  }
  earliest = std::max(earliest, state.latest_clock);
  const std::vector<Lease> leases = table.leases();
  UnixMs first_free = INT64_MAX;
  for (const int slot : rank_slots(leases, claim, now)) {
    const std::vector<Span> spans = table.spans(slot);
    const Opening opening = first_opening(spans, earliest, now);
    first_free = std::min(first_free, opening.start);
    if (opening.excluded) continue;
    const Grant grant{slot, opening.start, std::min(opening.start + length_ms, opening.end)};
    record(table, spans, grant, now);
    hold_slot(table, leases, slot, claim.holder, now);
    state.latest_clock = std::max(state.latest_clock, now);
    table.put_state(state);
    return grant;
  }
  fail(ErrorCode::unavailable,
       "the clock is {} behind IDs issued while it was ahead; wait until {} or, for Snowflake IDs, "
       "use another --machine",
       format_duration(first_free - now), format_time(first_free));
}

void return_span(IdTable& table, const Grant& grant, UnixMs unused_from, UnixMs now) {
  // Keeps later IDs larger on every slot, even if the clock now steps back.
  IdState state = table.state();
  if (unused_from > state.latest_clock && unused_from <= std::min(now + 1, grant.end)) {
    state.latest_clock = unused_from;
    table.put_state(state);
  }
  unused_from = std::max(unused_from, grant.start);
  for (const Span& span : table.spans(grant.slot)) {
    if (span.end != grant.end || unused_from >= span.end) continue;
    if (unused_from > span.start) {
      table.put_span(grant.slot, {span.start, unused_from, span.taken_at});
    } else {
      table.remove_span(grant.slot, span.start);
    }
  }
}

int renew_lease(IdTable& table, const SlotClaim& claim, UnixMs now) {
  const std::vector<Lease> leases = table.leases();
  const int slot = rank_slots(leases, claim, now).front();
  hold_slot(table, leases, slot, claim.holder, now);
  return slot;
}

std::int64_t accept_clock(IdTable& table, UnixMs now) {
  IdState state = table.state();
  const std::int64_t ahead_ms = state.latest_clock - now;
  if (ahead_ms <= 0) return 0;
  state.latest_clock = now;
  table.put_state(state);
  return ahead_ms;
}

}  // namespace shorty
