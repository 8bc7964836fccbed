#include "shorty/ids/decoding/layout.h"

#include "shorty/ids/schemes/snowflake.h"
#include "shorty/ids/schemes/type_id.h"

namespace shorty {
namespace {

using Case = Alphabet::Case;
using Proof = Spelling::Proof;
using enum LayoutPart::Style;

constexpr UnixMs kYear2010 = 1'262'304'000'000;
constexpr UnixMs kYear2016 = 1'451'606'400'000;
constexpr UnixMs kYear2020 = 1'577'836'800'000;
constexpr std::int64_t kSecondNs = kSecondMs * kNsPerMs;

constexpr Alphabet kBase62{"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
                           Case::exact};
constexpr Alphabet kBase32Hex{"0123456789abcdefghijklmnopqrstuv", Case::exact};
constexpr Alphabet kSortableBase32{"234567abcdefghijklmnopqrstuvwxyz", Case::exact};
constexpr Alphabet kUrlBase64{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
                              Case::exact};
constexpr Alphabet kSortableBase64{
    "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz", Case::exact};

std::vector<Layout> make_layouts() {
  const LayoutPart sign{std::string(kSignPart), 1};
  const auto time = [](int width) { return LayoutPart{std::string(kTimePart), width}; };
  const auto sonyflake = [&](const char* name, UnixMs epoch) {
    return Layout{.name = name,
                  .parts = {sign, time(39), {"sequence", 8}, {"machine", 16}},
                  .scale = TimeScale{epoch, 10 * kNsPerMs}};
  };
  return {
      {.name = "twitter",
       .parts = {sign, time(41), {"datacenter", 5}, {"machine", 5}, {"sequence", 12}},
       .scale = TimeScale{kDefaultEpoch},
       .hosts = {"twitter.com", "x.com"}},
      {.name = "discord",
       .parts = {time(42), {"worker", 5}, {"process", 5}, {"sequence", 12}},
       .scale = TimeScale{1'420'070'400'000},
       .hosts = {"discord.com", "discordapp.com", "discordapp.net"}},
      {.name = "instagram",
       .parts = {time(41), {"shard", 13}, {"sequence", 10}},
       .scale = TimeScale{1'314'220'021'721},
       .spelling = {&kUrlBase64, 11, Proof::plausible_time_and_site},
       .hosts = {"instagram.com", "instagr.am"}},
      {.name = "mastodon",
       .parts = {time(48), {"sequence", 16}},
       .scale = TimeScale{0},
       .in_use_from = kYear2016,
       .hosts = {"mastodon.social", "mastodon.online"}},
      sonyflake("sonyflake", 1'409'529'600'000),
      sonyflake("sonyflake2", 1'735'689'600'000),
      {.name = "tidb", .parts = {sign, {"shard", 5}, {"sequence", 58}}},
      {.name = "tsid",
       .parts = {time(42), {"random", 22}},
       .scale = TimeScale{kYear2020},
       .spelling = {&kCrockford, 13, Proof::plausible_time},
       .whole = Layout::Whole::number},
      {.name = "linkedin",
       .parts = {sign, time(41), {"low22", 22}},
       .scale = TimeScale{0},
       .in_use_from = kYear2010,
       .hosts = {"linkedin.com"}},
      {.name = "tiktok",
       .parts = {time(32), {"low32", 32}},
       .scale = TimeScale{0, kSecondNs},
       .in_use_from = kYear2016,
       .hosts = {"tiktok.com", "douyin.com"}},
      // The defaults of UidGenerator, whose epoch is midnight of 2016-05-20 in China.
      {.name = "baidu",
       .parts = {sign, time(28), {"worker", 22}, {"sequence", 13}},
       .scale = TimeScale{1'463'673'600'000, kSecondNs},
       .fits_any_number = true},
      {.name = "uuid", .shape = IdShape::uuid},
      {.name = "sharded",
       .shape = IdShape::sharded,
       .parts = {time(12), {"ip", 10}, {"sequence", 6}, {"database", 2}, {"table", 2}}},
      {.name = "ulid",
       .shape = IdShape::spelled,
       .parts = {time(48), {"random", 80, hex}},
       .scale = TimeScale{0},
       .in_use_from = kYear2000,
       .spelling = {&kCrockford, kUlidLength},
       .whole = Layout::Whole::uuid},
      {.name = "typeid",
       .shape = IdShape::spelled,
       .spelling = {.alphabet = &kLowerCrockford, .length = kUlidLength, .takes_prefix = true},
       .whole = Layout::Whole::uuid},
      {.name = "objectid",
       .shape = IdShape::spelled,
       .parts = {time(32), {"random", 40, hex}, {"counter", 24}},
       .scale = TimeScale{0, kSecondNs},
       .in_use_from = kYear2010,
       .spelling = {&kHexDigits, 24}},
      {.name = "ksuid",
       .shape = IdShape::spelled,
       .parts = {time(32), {"payload", 128, upper_hex}},
       .scale = TimeScale{1'400'000'000'000, kSecondNs},
       .spelling = {&kBase62, 27}},
      {.name = "xid",
       .shape = IdShape::spelled,
       .parts = {time(32), {"machine", 24, hex}, {"pid", 16}, {"counter", 24}},
       .scale = TimeScale{0, kSecondNs},
       .in_use_from = kYear2010,
       .spelling = {&kBase32Hex, 20, Proof::plausible_time, 4}},
      {.name = "pushid",
       .shape = IdShape::spelled,
       .parts = {time(48), {"random", 72, hex}},
       .scale = TimeScale{0},
       .in_use_from = kYear2010,
       .spelling = {&kSortableBase64, 20, Proof::plausible_time}},
      {.name = "tid",
       .shape = IdShape::spelled,
       .parts = {sign, time(53), {"clockId", 10}},
       .scale = TimeScale{0, 1000},
       .in_use_from = kYear2020,
       .spelling = {&kSortableBase32, 13, Proof::plausible_time},
       .hosts = {"bsky.app"}},
  };
}

}  // namespace

const std::vector<Layout>& all_layouts() {
  static const std::vector<Layout> layouts = make_layouts();
  return layouts;
}

const Layout* find_layout(std::string_view name) {
  if (name == "instagram-shortcode") name = "instagram";
  for (const Layout& layout : all_layouts()) {
    if (layout.name == name) return &layout;
  }
  return nullptr;
}

}  // namespace shorty
