#include "shorty/ids/decoding/decoder.h"

#include <algorithm>

#include "shorty/base/error.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/time/times.h"

namespace shorty {
namespace {

/// UUID versions 1 and 6 count 100 ns from 1582-10-15.
constexpr UnixMs kGregorianEpoch = -12'219'292'800'000;

IdField number_field(std::string_view name, Uint128 value) {
  return {name, fmt::format("{}", value), value < Uint128{1} << 53U};
}

/// Fills in the parts' values.
std::vector<IdPart> cut(const RawId& id, std::vector<IdPart> parts) {
  Uint128 rest = id.value;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (id.shape != IdShape::sharded) {
      part->value = static_cast<std::uint64_t>(low_bits(rest, part->width));
      rest >>= part->width;
      continue;
    }
    std::uint64_t range = 1;
    for (int i = 0; i < part->width; ++i) range *= 10;
    part->value = static_cast<std::uint64_t>(rest % range);
    rest /= range;
  }
  return parts;
}

DecodedId decode_number(const RawId& id, const Layout& layout, std::optional<UnixMs> epoch) {
  DecodedId decoded{.id = format_id(id), .layout = &layout, .parts = cut(id, layout.parts)};
  decoded.fields.reserve(decoded.parts.size());
  for (const IdPart& part : decoded.parts) {
    if (part.name == kTimePart) {
      decoded.time = epoch.value_or(0) + static_cast<std::int64_t>(part.value) * layout.tick_ms;
    } else if (part.name != kSignPart) {
      decoded.fields.push_back(number_field(part.name, part.value));
    }
  }
  return decoded;
}

bool is_negative(const DecodedId& decoded) {
  return decoded.parts.front().name == kSignPart && decoded.parts.front().value != 0;
}

std::vector<IdPart> uuid_parts(int version) {
  const auto around = [](std::vector<IdPart> parts, std::string_view middle,
                         std::initializer_list<IdPart> low) {
    parts.insert(parts.end(), {{"version", 4}, {middle, 12}, {"variant", 2}});
    parts.insert(parts.end(), low);
    return parts;
  };
  const std::initializer_list<IdPart> origin{{"clockSequence", 14}, {"node", 48}};
  if (version == 1) return around({{"timeLow", 32}, {"timeMid", 16}}, "timeHigh", origin);
  if (version == 6) return around({{"timeHigh", 32}, {"timeMid", 16}}, "timeLow", origin);
  if (version == 7) return around({{kTimePart, 48}}, "random", {{"random", 62}});
  const std::string_view content = version == 4 ? "random" : "data";
  return around({{content, 48}}, content, {{content, 62}});
}

DecodedId decode_uuid(const RawId& id) {
  const auto version = static_cast<int>(low_bits(id.value >> 76U, 4));
  DecodedId decoded{.id = format_id(id),
                    .layout = &parse_layout("uuid"),
                    .fields = {number_field("version", static_cast<Uint128>(version))},
                    .parts = cut(id, uuid_parts(version))};
  if (low_bits(id.value >> 62U, 2) != 2) {
    fail(ErrorCode::invalid, "the UUID {} has no fields: its variant bits are not RFC 9562's",
         decoded.id);
  }
  const auto part = [&](std::size_t index) { return decoded.parts[index].value; };
  if (version == 7) decoded.time = static_cast<UnixMs>(part(0));
  if (version != 1 && version != 6) return decoded;
  const std::uint64_t ticks = version == 1 ? part(3) << 48U | part(1) << 32U | part(0)
                                           : part(0) << 28U | part(1) << 12U | part(3);
  decoded.time = kGregorianEpoch + static_cast<std::int64_t>(ticks / 10'000);
  std::string node = fmt::format("{:012x}", part(6));
  for (std::size_t at = 10; at > 0; at -= 2) node.insert(at, ":");
  decoded.fields.push_back({"clockSequence", std::to_string(part(5)), true, true});
  decoded.fields.push_back({"node", node, false, true});
  return decoded;
}

DecodedId decode_sharded(const RawId& id) {
  const Layout& layout = parse_layout("sharded");
  DecodedId decoded{.id = format_id(id), .layout = &layout, .parts = cut(id, layout.parts)};
  const auto pair = [&](std::size_t at) {
    return (decoded.id[at] - '0') * 10 + (decoded.id[at + 1] - '0');
  };
  decoded.time =
      from_civil({2000 + pair(0), pair(2), pair(4), pair(6), pair(8), pair(10)}, Zone::utc);
  const std::uint64_t address = decoded.parts[1].value;
  if (!decoded.time || address > UINT32_MAX) {
    fail(ErrorCode::invalid, "{} is too large for 64 bits, and is no sharded ID: {}", decoded.id,
         decoded.time ? "digits 13 to 22 are no IPv4 address" : "it does not start with a time");
  }
  decoded.fields.push_back(
      {"ip", IpAddress::from_v4(static_cast<std::uint32_t>(address)).to_string()});
  for (auto part = decoded.parts.begin() + 2; part != decoded.parts.end(); ++part) {
    decoded.fields.push_back(number_field(part->name, part->value));
  }
  return decoded;
}

void add_shard(DecodedId& decoded, Uint128 shard) {
  const bool is_taken = std::any_of(decoded.fields.begin(), decoded.fields.end(),
                                    [](const IdField& field) { return field.name == "shard"; });
  decoded.fields.push_back(number_field(is_taken ? "computedShard" : "shard", shard));
}

}  // namespace

IdDecoder::IdDecoder(const DecodeOptions& options) : epoch_(options.epoch) {
  const Layout& default_layout = all_layouts().front();
  if (options.layout != "all") {
    layout_ = options.layout ? &parse_layout(*options.layout) : &default_layout;
    if (epoch_) check_takes_epoch(*layout_);
  }
  if (!epoch_ && (tries_all() || layout_ == &default_layout)) epoch_ = options.own_epoch;
  if (options.shard_by) shard_rule_.emplace(*options.shard_by);
}

std::optional<UnixMs> IdDecoder::epoch_of(const Layout& layout) const {
  return epoch_ && (!tries_all() || &layout == &all_layouts().front()) ? epoch_ : layout.epoch;
}

std::vector<DecodedId> IdDecoder::plausible_readings(const RawId& id, UnixMs now) const {
  std::vector<DecodedId> readings;
  for (const Layout& layout : all_layouts()) {
    const auto epoch = epoch_of(layout);
    if (!epoch) continue;
    DecodedId decoded = decode_number(id, layout, epoch);
    // Any small number lands just after the epoch, and somebody's clock may be a little ahead.
    if (decoded.time >= std::max(*epoch + kHourMs, layout.in_use_from) &&
        decoded.time <= now + kDayMs && !is_negative(decoded)) {
      readings.push_back(std::move(decoded));
    }
  }
  if (readings.empty()) {
    fail(ErrorCode::invalid,
         "no layout gives {} a plausible time; it may be a counter, a random or tidb ID, or have "
         "an epoch of its own",
         format_id(id));
  }
  return readings;
}

DecodedId IdDecoder::only_reading(const RawId& id) const {
  if (id.shape == IdShape::uuid) return decode_uuid(id);
  if (id.shape == IdShape::sharded) return decode_sharded(id);
  if (layout_->shape != IdShape::number) {
    fail(ErrorCode::invalid, "{} does not have the shape of the layout {}", format_id(id),
         layout_->name);
  }
  DecodedId decoded = decode_number(id, *layout_, epoch_of(*layout_));
  if (is_negative(decoded)) {
    fail(ErrorCode::invalid, "{} is too large for the layout {}, whose 63 bits end at {}",
         decoded.id, layout_->name, INT64_MAX);
  }
  return decoded;
}

std::vector<DecodedId> IdDecoder::decode(const RawId& id, UnixMs now) const {
  std::vector<DecodedId> readings;
  if (tries_all() && id.shape == IdShape::number) {
    readings = plausible_readings(id, now);
  } else {
    readings.push_back(only_reading(id));
  }
  for (DecodedId& decoded : readings) {
    if (decoded.time > kLatestTime) {
      fail(ErrorCode::invalid, "{} is too large for the layout {}: its time is after the year 9999",
           decoded.id, decoded.layout->name);
    }
    if (shard_rule_) add_shard(decoded, shard_rule_->shard_of(id.value));
  }
  return readings;
}

}  // namespace shorty
