#include "shorty/ids/schemes/snowflake.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

constexpr int kSequences = 4096;
constexpr std::int64_t kLifetimeMs = std::int64_t{1} << 41;

std::int64_t elapsed_ms(UnixMs time, UnixMs epoch) {
  // With the default epoch only the clock can be at fault.
  const ErrorCode code = epoch == kDefaultEpoch ? ErrorCode::unavailable : ErrorCode::invalid;
  if (time < epoch) {
    fail(code, "the clock says {}, which is before the epoch {}", format_time(time),
         format_time(epoch));
  }
  if (time - epoch >= kLifetimeMs) {
    fail(code, "the clock says {}, but 41 bits of time from the epoch {} end at {}",
         format_time(time), format_time(epoch), format_time(epoch + kLifetimeMs - 1));
  }
  return time - epoch;
}

std::int64_t first_id(std::int64_t elapsed, int slot) {
  return (elapsed * kDatacenters * kMachines + slot) * kSequences;
}

}  // namespace

UnixMs parse_epoch(std::string_view text) {
  if (is_digits(text)) return parse_integer("the epoch", text, 0, kLatestTime);
  if (const auto time = parse_date_time(text, Zone::utc)) return *time;
  fail(ErrorCode::invalid, "the epoch {} is neither Unix milliseconds nor a date like 2020-01-01",
       quote(text));
}

std::optional<std::string> epoch_warning(UnixMs epoch) {
  if (epoch < 100'000'000 || epoch > 99'999'999'999) return std::nullopt;
  return fmt::format(
      "the epoch {0} is read as milliseconds, which is {1}; for seconds, give {0}000", epoch,
      format_time(epoch));
}

SnowflakeGenerator::SnowflakeGenerator(IdStore& store, Clock& clock, int datacenter,
                                       std::optional<int> machine)
    : clock_(clock),
      ticks_(store, clock, datacenter * kMachines + machine.value_or(0), machine ? 1 : kMachines,
             kSequences,
             [this](IdTable& table, const Grant& grant) { find_link_ids(table, grant); }) {}

void SnowflakeGenerator::find_link_ids(IdTable& table, const Grant& grant) {
  const auto first_id_at = [&](UnixMs time) {
    return first_id(std::clamp<std::int64_t>(time - kDefaultEpoch, 0, kLifetimeMs - 1), grant.slot);
  };
  link_ids_ = table.link_ids_between(first_id_at(grant.start),
                                     first_id_at(grant.end - 1) + (kSequences - 1));
}

void SnowflakeGenerator::take(std::int64_t count, UnixMs epoch,
                              const std::function<void(std::int64_t)>& sink, bool spread) {
  elapsed_ms(clock_.now(), epoch);  // An impossible time must not get on record.
  while (count > 0) {
    ticks_.take(
        count,
        [&](const Ticks& ticks) {
          const std::int64_t first =
              first_id(elapsed_ms(ticks.time, epoch), ticks.slot) + ticks.first_sequence;
          for (int i = 0; i < ticks.count; ++i) {
            if (!link_ids_.empty() &&
                std::binary_search(link_ids_.begin(), link_ids_.end(), first + i))
              continue;
            --count;
            sink(first + i);
          }
        },
        spread);
  }
}

}  // namespace shorty
