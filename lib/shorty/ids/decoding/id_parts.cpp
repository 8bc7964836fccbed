#include "shorty/ids/decoding/id_parts.h"

#include <algorithm>
#include <utility>

#include "shorty/base/error.h"
#include "shorty/base/net/ip_address.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/schemes/uuid.h"

namespace shorty {
namespace {

/// UUID versions 1 and 6 count 100 ns from 1582-10-15.
constexpr UnixMs kGregorianEpoch = -12'219'292'800'000;

std::uint64_t power_of_ten(int exponent) {
  std::uint64_t power = 1;
  for (int i = 0; i < exponent; ++i) power *= 10;
  return power;
}

/// Fills in the parts' values.
std::vector<IdPart> cut(const RawId& id, std::vector<IdPart> parts) {
  WideNumber rest = id.value;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    part->value = id.shape == IdShape::sharded ? rest.divide(power_of_ten(part->width))
                                               : rest.take_low_bits(part->width);
  }
  return parts;
}

std::vector<IdPart> cut(const RawId& id, const Layout& layout) {
  std::vector<IdPart> parts;
  parts.reserve(layout.parts.size());
  for (const LayoutPart& part : layout.parts) parts.push_back({part.name, part.width});
  return cut(id, std::move(parts));
}

bool must_be_zero(std::string_view part) { return part == kSignPart || part == kUnusedPart; }

/// Any time after the year 9999 comes out as some such time, and never overflows.
UnixMs time_after(Uint128 ticks, const TimeScale& scale) {
  const Uint128 elapsed_ms = ticks * static_cast<Uint128>(scale.tick_ns) / kNsPerMs;
  return scale.epoch + static_cast<std::int64_t>(std::min(elapsed_ms, Uint128{2} * kLatestTime));
}

IdField part_field(const LayoutPart& part, Uint128 value) {
  switch (part.style) {
    case LayoutPart::Style::hex: return {part.name, fmt::format("{:0{}x}", value, part.width / 4)};
    case LayoutPart::Style::upper_hex:
      return {part.name, fmt::format("{:0{}X}", value, part.width / 4)};
    case LayoutPart::Style::decimal: break;
  }
  return number_field(part.name, {value});
}

void read_parts(const RawId& id, const Layout& layout, DecodedId& decoded) {
  decoded.parts = cut(id, layout);
  for (std::size_t i = 0; i < layout.parts.size(); ++i) {
    const LayoutPart& part = layout.parts[i];
    const Uint128 value = decoded.parts[i].value;
    if (part.name == kTimePart && layout.scale) {
      decoded.time = time_after(value, *layout.scale);
      if (const auto tick_ns = static_cast<Uint128>(layout.scale->tick_ns); tick_ns % kNsPerMs != 0)
        decoded.microsecond = static_cast<int>(value * tick_ns % kNsPerMs / 1000);
    } else if (!must_be_zero(part.name)) {
      decoded.fields.push_back(part_field(part, value));
    } else if (value != 0 && i == 0) {
      fail(ErrorCode::invalid, "{} is too large for the layout {}, whose {} bits end at {}",
           decoded.id, layout.name, 64 - part.width, low_bits(UINT64_MAX, 64 - part.width));
    } else if (value != 0) {
      fail(ErrorCode::invalid, "{} does not fit the layout {}: its {} bits are not zero",
           decoded.id, layout.name, part.name);
    }
  }
}

std::optional<UnixMs> time_in_parts(const RawId& id, const Layout& layout) {
  std::optional<UnixMs> time;
  WideNumber rest = id.value;
  for (auto part = layout.parts.rbegin(); part != layout.parts.rend(); ++part) {
    const Uint128 value = rest.take_low_bits(part->width);
    if (value != 0 && must_be_zero(part->name)) return std::nullopt;
    if (part->name == kTimePart && layout.scale) time = time_after(value, *layout.scale);
  }
  return time;
}

std::vector<IdPart> uuid_parts(int version) {
  const IdPart version_part{"version", 4};
  const IdPart variant{"variant", 2};
  if (version == 1 || version == 6) {
    const auto [first, last] =
        version == 1 ? std::pair("timeLow", "timeHigh") : std::pair("timeHigh", "timeLow");
    return {{first, 32}, {"timeMid", 16},       version_part, {last, 12},
            variant,     {"clockSequence", 14}, {"node", 48}};
  }
  const std::string_view content = version == 4 || version == 7 ? "random" : "data";
  return {{version == 7 ? kTimePart : content, 48},
          version_part,
          {content, 12},
          variant,
          {content, 62}};
}

std::optional<UnixMs> uuid_time(Uint128 uuid) {
  const int version = uuid_version(uuid);
  if (version == 7) return static_cast<UnixMs>(uuid >> 80U);
  if (version != 1 && version != 6) return std::nullopt;
  const Uint128 first = uuid >> 96U;
  const Uint128 middle = low_bits(uuid >> 80U, 16);
  const Uint128 last = low_bits(uuid >> 64U, 12);
  const Uint128 ticks =
      version == 1 ? last << 48U | middle << 32U | first : first << 28U | middle << 12U | last;
  return kGregorianEpoch + static_cast<std::int64_t>(ticks / 10'000);
}

void read_uuid_fields(Uint128 uuid, DecodedId& decoded) {
  if (low_bits(uuid >> 62U, 2) != 2) {
    fail(ErrorCode::invalid, "the UUID {} has no fields: its variant bits are not RFC 9562's",
         decoded.id);
  }
  const int version = uuid_version(uuid);
  decoded.fields.push_back({"version", std::to_string(version), true});
  if (version != 1 && version != 6) return;
  std::string node = fmt::format("{:012x}", low_bits(uuid, 48));
  for (std::size_t at = 10; at > 0; at -= 2) node.insert(at, ":");
  decoded.fields.push_back(
      {"clockSequence", fmt::format("{}", low_bits(uuid >> 48U, 14)), true, true});
  decoded.fields.push_back({"node", node, false, true});
}

std::optional<UnixMs> sharded_time(const RawId& id) {
  const std::string digits = format_id(id);
  const auto pair = [&](std::size_t at) {
    return (digits[at] - '0') * 10 + (digits[at + 1] - '0');
  };
  return from_civil({2000 + pair(0), pair(2), pair(4), pair(6), pair(8), pair(10)}, Zone::utc);
}

Uint128 sharded_address(const RawId& id) {
  return id.value.low / power_of_ten(10) % power_of_ten(10);
}

void read_sharded(const RawId& id, const Layout& layout, DecodedId& decoded) {
  decoded.parts = cut(id, layout);
  decoded.time = sharded_time(id);
  if (!decoded.time || sharded_address(id) > UINT32_MAX) {
    fail(ErrorCode::invalid, "{} is too large for 64 bits, and is no sharded ID: {}", decoded.id,
         decoded.time ? "digits 13 to 22 are no IPv4 address" : "it does not start with a time");
  }
  decoded.fields.push_back(
      {"ip", IpAddress::from_v4(static_cast<std::uint32_t>(sharded_address(id))).to_string()});
  for (auto part = decoded.parts.begin() + 2; part != decoded.parts.end(); ++part) {
    decoded.fields.push_back(number_field(part->name, {part->value}));
  }
}

/// As a UUID and a TypeID do.
bool holds_uuid(const Layout& layout) { return layout.parts.empty(); }

}  // namespace

std::string DecodedId::time_text() const {
  if (!time) return {};
  std::string text = format_time(*time);
  if (microsecond) text.insert(text.size() - 1, fmt::format("{:03}", *microsecond));
  return text;
}

IdField number_field(std::string_view name, const WideNumber& value) {
  return {name, value.to_decimal(), value.high == 0 && value.low < Uint128{1} << 53U};
}

int uuid_version(Uint128 uuid) {
  return low_bits(uuid >> 62U, 2) == 2 ? static_cast<int>(low_bits(uuid >> 76U, 4)) : 0;
}

DecodedId take_apart(const RawId& id, const Layout& layout) {
  DecodedId decoded{.id = format_id(id), .layout = &layout};
  decoded.fields.reserve(layout.parts.size());
  if (layout.spelling.takes_prefix) decoded.fields.push_back({"prefix", id.prefix});
  if (const bool is_usual = layout.whole == Layout::Whole::number;
      is_usual || (layout.shape == IdShape::number && id.shape == IdShape::spelled)) {
    decoded.fields.push_back({"number", id.value.to_decimal(), false, !is_usual});
  }
  if (holds_uuid(layout)) {
    decoded.parts = cut(id, uuid_parts(uuid_version(id.value.low)));
    decoded.time = uuid_time(id.value.low);
    if (layout.shape == IdShape::uuid) read_uuid_fields(id.value.low, decoded);
  } else if (layout.shape == IdShape::sharded) {
    read_sharded(id, layout, decoded);
  } else {
    read_parts(id, layout, decoded);
  }
  if (layout.whole == Layout::Whole::uuid)
    decoded.fields.push_back({"uuid", format_uuid(id.value.low)});
  if (!id.user.empty() && layout.name == "instagram")
    decoded.fields.push_back({"user", id.user, false, true});
  if (decoded.time > kLatestTime) {
    fail(ErrorCode::invalid, "{} is too large for the layout {}: its time is after the year 9999",
         decoded.id, layout.name);
  }
  return decoded;
}

bool can_take_apart(const RawId& id, const Layout& layout) {
  const std::vector<IdPart> parts = cut(id, layout);
  return time_in_parts(id, layout) <= kLatestTime &&
         std::none_of(parts.begin(), parts.end(), [](const IdPart& part) {
           return part.value != 0 && must_be_zero(part.name);
         });
}

std::optional<UnixMs> time_of(const RawId& id, const Layout& layout) {
  if (holds_uuid(layout)) return uuid_time(id.value.low);
  if (layout.shape != IdShape::sharded) return time_in_parts(id, layout);
  return sharded_address(id) > UINT32_MAX ? std::nullopt : sharded_time(id);
}

bool is_plausible(const RawId& id, const Layout& layout, UnixMs now) {
  const std::optional<UnixMs> time = time_of(id, layout);
  // Any small number lands just after the epoch, and somebody's clock may be a little ahead.
  const UnixMs earliest = layout.scale ? layout.scale->epoch + kHourMs : kYear2000;
  return time && *time >= std::max(earliest, layout.in_use_from) && *time <= now + kDayMs;
}

}  // namespace shorty
