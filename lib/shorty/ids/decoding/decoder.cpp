#include "shorty/ids/decoding/decoder.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/decoding/clock_readings.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty {
namespace {

constexpr std::string_view kWhatElse =
    "it may be a counter, a random or tidb ID, or have an epoch of its own";

LayoutChoice without_all(LayoutChoice choice) {
  if (choice.layout == "all") choice.layout.reset();
  return choice;
}

void add_shard(DecodedId& decoded, const WideNumber& shard) {
  const bool is_taken = std::any_of(decoded.fields.begin(), decoded.fields.end(),
                                    [](const IdField& field) { return field.name == "shard"; });
  decoded.fields.push_back(number_field(is_taken ? "computedShard" : "shard", shard));
}

/// Empty if there is nothing odd about it.
std::string oddity_of_time(UnixMs time, const Layout& layout, UnixMs now) {
  if (time > now + kMinuteMs) return format_duration(time - now) + " in the future";
  if (layout.scale && time < layout.scale->epoch + kHourMs) return "within an hour of the epoch";
  if (layout.shape == IdShape::number && time < layout.in_use_from)
    return "before " + format_date(layout.in_use_from) + ", so the epoch may be wrong";
  return {};
}

std::optional<std::string> clock_warning(const RawId& id, UnixMs now) {
  if (id.shape != IdShape::number) return std::nullopt;
  const auto reading = as_clock_reading(static_cast<std::uint64_t>(id.value.low), now);
  if (!reading) return std::nullopt;
  return fmt::format("it looks like {}: {}", reading->kind, format_time(reading->time));
}

}  // namespace

IdDecoder::IdDecoder(const DecodeOptions& options)
    : tries_all_(options.layout == "all"),
      is_named_(options.layout && !tries_all_),
      knows_its_numbers_(is_named_ || options.epoch || options.tick ||
                         options.own_epoch.value_or(kDefaultEpoch) != kDefaultEpoch),
      chosen_(choose_layout(without_all(options))),
      named_layouts_(options.named_layouts) {
  if (options.shard_by) shard_rule_.emplace(*options.shard_by);
  if (options.layout || (!options.epoch && !options.tick)) return;
  for (const Layout& layout : all_layouts()) {
    if (layout.shape != IdShape::number || !layout.scale) continue;
    adjusted_.push_back(
        choose_layout({.layout = layout.name, .epoch = options.epoch, .tick = options.tick}));
  }
}

const Layout& IdDecoder::as_adjusted(const Layout& built_in) const {
  for (const Layout& layout : adjusted_) {
    if (layout.name == built_in.name) return layout;
  }
  return built_in;
}

const Layout& IdDecoder::layout_for(const RawId& id, UnixMs now) const {
  static const Layout* const uuid = find_layout("uuid");
  static const Layout* const sharded = find_layout("sharded");
  switch (id.shape) {
    case IdShape::uuid: return *uuid;
    case IdShape::sharded: return *sharded;
    case IdShape::spelled: return chosen_.name == id.spelled_as->name ? chosen_ : *id.spelled_as;
    case IdShape::number: break;
  }
  if (is_named_ || id.hint.layout == nullptr || id.hint.layout->shape != IdShape::number)
    return chosen_;
  const Layout& hinted = as_adjusted(*id.hint.layout);
  return !id.hint.is_guess || is_plausible(id, hinted, now) ? hinted : chosen_;
}

std::vector<const Layout*> IdDecoder::layouts_that_fit(const RawId& id, UnixMs now) const {
  std::vector<const Layout*> fits;
  if (id.shape != IdShape::number) return fits;
  const Layout& first = layout_for(id, now);
  const auto consider = [&](const Layout& layout) {
    if (layout.shape == IdShape::number && !layout.fits_any_number && is_plausible(id, layout, now))
      fits.push_back(&layout);
  };
  consider(first);
  for (const auto* layouts : {&named_layouts_, &all_layouts()}) {
    for (const Layout& layout : *layouts) {
      if (layout.name != first.name) consider(layout);
    }
  }
  return fits;
}

std::string IdDecoder::describe_other_fits(const RawId& id, const Layout& used, UnixMs now) const {
  std::vector<std::string> fits;
  for (const Layout* layout : layouts_that_fit(id, now)) {
    if (layout == &used) continue;
    fits.push_back(
        fmt::format("{} ({})", layout->name, format_date(time_of(id, *layout).value_or(0))));
  }
  return join(fits, ", ");
}

std::string IdDecoder::doubt_about_time(const RawId& id, const DecodedId& decoded,
                                        UnixMs now) const {
  const std::string oddity =
      decoded.time ? oddity_of_time(*decoded.time, *decoded.layout, now) : "";
  if (oddity.empty()) return {};
  std::string doubt = fmt::format("as {}, its time is {}", decoded.layout->name, oddity);
  if (id.shape != IdShape::number) return doubt;
  const std::string fits = describe_other_fits(id, *decoded.layout, now);
  return fits.empty() ? fmt::format("{}; no other layout fits, so {}", doubt, kWhatElse)
                      : fmt::format("{}; it fits {}", doubt, fits);
}

DecodedId IdDecoder::read(const RawId& id, const Layout& layout, UnixMs now) const {
  DecodedId decoded = take_apart(id, layout);
  std::string doubt = doubt_about_time(id, decoded, now);
  // Where the user or a site has named a layout that gives a sound time, it is no clock's.
  if (!doubt.empty() || (!is_named_ && id.hint.layout == nullptr)) {
    if (auto warning = clock_warning(id, now)) decoded.warnings.push_back(std::move(*warning));
  }
  if (!doubt.empty()) decoded.warnings.push_back(std::move(doubt));
  if (id.shape == IdShape::spelled && &layout != named_layout() &&
      id.hint.layout != id.spelled_as &&
      layout.spelling.proof == Spelling::Proof::plausible_time_and_site) {
    decoded.warnings.push_back(fmt::format(
        "only its length says that it is of the layout {}; other sites' keys look the same",
        layout.name));
  }
  if (shard_rule_) add_shard(decoded, shard_rule_->shard_of(id.value));
  return decoded;
}

std::vector<DecodedId> IdDecoder::decode(const RawId& id, UnixMs now) const {
  std::vector<DecodedId> readings;
  if (tries_all_ && id.shape == IdShape::number) {
    for (const Layout* layout : layouts_that_fit(id, now))
      readings.push_back(read(id, *layout, now));
    if (!readings.empty()) return readings;
    fail(ErrorCode::invalid, "no layout gives {} a plausible time; {}", format_id(id),
         clock_warning(id, now).value_or(std::string(kWhatElse)));
  }
  const Layout& layout = layout_for(id, now);
  if (id.shape == IdShape::number && layout.shape != IdShape::number) {
    fail(ErrorCode::invalid, "{} does not have the shape of the layout {}", format_id(id),
         layout.name);
  }
  readings.push_back(read(id, layout, now));
  return readings;
}

}  // namespace shorty
