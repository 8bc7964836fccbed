#include "shorty/ids/decoding/custom_layout.h"

#include <algorithm>
#include <array>

#include "shorty/base/error.h"
#include "shorty/base/text/escape.h"
#include "shorty/base/text/text.h"
#include "shorty/base/time/times.h"
#include "shorty/ids/schemes/snowflake.h"

namespace shorty {
namespace {

constexpr std::size_t kMaxNameLength = 32;

/// The members that a result's JSON has besides its fields, and those of a failure's.
constexpr std::array<std::string_view, 12> kReservedFields{
    "id",   "layout", "layouts", "localTime", "computedShard", "warnings",
    "bits", "digits", "line",    "file",      "code",          "detail"};

void check_name(std::string_view what, std::string_view name) {
  const auto is_allowed = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-';
  };
  if (name.empty() || name.size() > kMaxNameLength || !is_letter(name.front()) ||
      !std::all_of(name.begin(), name.end(), is_allowed)) {
    fail(ErrorCode::invalid,
         "{} is up to {} letters, digits, '_' and '-', and starts with a letter; {} is not", what,
         kMaxNameLength, quote(name));
  }
}

LayoutPart parse_part(std::string_view text) {
  if (!contains(text, ':')) {
    fail(ErrorCode::invalid, "a layout's field is NAME:BITS, as in sequence:12, not {}",
         quote(text));
  }
  const std::string_view name = trim(take_until(text, ':'));
  check_name("a field's name", name);
  if (std::find(kReservedFields.begin(), kReservedFields.end(), name) != kReservedFields.end()) {
    fail(ErrorCode::invalid, "a field cannot be called {}, which JSON results use", quote(name));
  }
  return {std::string(name == "time" ? kTimePart : name),
          static_cast<int>(
              parse_integer(fmt::format("the width of {}", quote(name)), trim(text), 1, 64))};
}

Layout parse_fields(std::string_view fields) {
  Layout layout;
  std::vector<std::string> written;
  int bits = 0;
  for (const std::string_view text : split(fields, ',')) {
    const LayoutPart part = parse_part(text);
    const bool is_time = part.name == kTimePart;
    if (part.name != kUnusedPart &&
        std::any_of(layout.parts.begin(), layout.parts.end(),
                    [&](const LayoutPart& other) { return other.name == part.name; })) {
      fail(ErrorCode::invalid, "the layout has the field {} twice",
           quote(is_time ? "time" : part.name));
    }
    if (bits += part.width; bits > 64) {
      fail(ErrorCode::invalid, "the layout {} is over 64 bits: with {} it has {}", quote(fields),
           quote(trim(text)), bits);
    }
    if (is_time) layout.scale = TimeScale{};
    layout.parts.push_back(part);
    written.push_back(fmt::format("{}:{}", is_time ? "time" : part.name, part.width));
  }
  if (bits < 64) layout.parts.insert(layout.parts.begin(), {std::string(kUnusedPart), 64 - bits});
  layout.name = join(written, ",");
  // Without an epoch of its own, an early time most likely means that one was forgotten.
  layout.in_use_from = kYear2000;
  return layout;
}

std::int64_t parse_tick(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 4> kUnits{
      {{"ns", 1}, {"us", 1000}, {"ms", kNsPerMs}, {"", kNsPerMs}}};
  constexpr std::int64_t kLongestNs = kDayMs * kNsPerMs;
  Uint128 tick_ns = static_cast<Uint128>(parse_duration(text).value_or(0)) * kNsPerMs;
  for (const auto& [unit, ns] : kUnits) {
    if (!text.ends_with(unit)) continue;
    if (const auto count = parse_unsigned(text.substr(0, text.size() - unit.size())))
      tick_ns = Uint128{*count} * static_cast<Uint128>(ns);
  }
  if (tick_ns == 0 || tick_ns > kLongestNs) {
    fail(ErrorCode::invalid, "a tick is from 1ns to 1d, such as 1us, 10ms or 1s, not {}",
         quote(text));
  }
  return static_cast<std::int64_t>(tick_ns);
}

TimeScale& scale_to_change(Layout& layout, std::string_view option) {
  if (!layout.scale || layout.shape != IdShape::number) {
    fail(ErrorCode::invalid, "the option '{}' does not apply to the layout {}", option,
         layout.name);
  }
  return *layout.scale;
}

void set_epoch(Layout& layout, UnixMs epoch) {
  scale_to_change(layout, "epoch").epoch = epoch;
  layout.in_use_from = INT64_MIN;
}

Layout look_up(std::string_view text, const std::vector<Layout>& named_layouts) {
  if (const Layout* layout = find_layout(text)) return *layout;
  const auto named = std::find_if(named_layouts.rbegin(), named_layouts.rend(),
                                  [&](const Layout& layout) { return layout.name == text; });
  if (named != named_layouts.rend()) return *named;
  if (contains(text, ':')) return parse_fields(text);
  std::vector<std::string> names;
  for (const auto* layouts : {&all_layouts(), &named_layouts}) {
    for (const Layout& layout : *layouts) names.push_back(layout.name);
  }
  fail(ErrorCode::invalid,
       "unknown layout {}; the layouts are {}, or fields such as time:41,shard:13,sequence:10",
       quote(text), join(names, ", "));
}

}  // namespace

Layout parse_named_layout(std::string_view definition) {
  std::vector<std::string_view> words = split(trim(definition), ' ');
  std::erase(words, "");
  if (words.size() < 2) {
    fail(
        ErrorCode::invalid,
        "{} is not a name and fields, as in 'orders time:41,shard:13,sequence:10 epoch=2020-01-01'",
        quote(definition));
  }
  check_name("a layout's name", words[0]);
  if (words[0] == "all" || find_layout(words[0]) != nullptr) {
    fail(ErrorCode::invalid, "the name {} belongs to a built-in layout", quote(words[0]));
  }
  Layout layout = parse_fields(words[1]);
  layout.name = words[0];
  for (auto word = words.begin() + 2; word != words.end(); ++word) {
    std::string_view value = *word;
    const std::string_view option = take_until(value, '=');
    if (option == "epoch") {
      set_epoch(layout, parse_epoch(value));
    } else if (option == "tick") {
      scale_to_change(layout, option).tick_ns = parse_tick(value);
    } else {
      fail(ErrorCode::invalid, "after its fields a layout takes epoch= and tick=, not {}",
           quote(*word));
    }
  }
  return layout;
}

Layout choose_layout(const LayoutChoice& choice) {
  const Layout& by_default = all_layouts().front();
  Layout layout = choice.layout ? look_up(*choice.layout, choice.named_layouts) : by_default;
  if (choice.own_epoch && layout.name == by_default.name) set_epoch(layout, *choice.own_epoch);
  if (choice.epoch) set_epoch(layout, *choice.epoch);
  if (choice.tick) scale_to_change(layout, "tick").tick_ns = parse_tick(*choice.tick);
  return layout;
}

}  // namespace shorty
