// Any text is an ID or is refused, and an ID survives each way of writing it.

#include "shorty/service/ids/id_json.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {
namespace {

constexpr UnixMs kNow = 1'790'470'800'000;

void check_reading(const RawId& id, const DecodedId& decoded) {
  Uint128 rebuilt = 0;
  for (const IdPart& part : decoded.parts) {
    for (int i = 0; i < part.width; ++i) rebuilt *= id.shape == IdShape::sharded ? 10 : 2;
    rebuilt += part.value;
  }
  require(rebuilt == id.value, "the parts make up the ID");
  require(parse_id(to_json(decoded, IdParts::listed)) == id, "the JSON form is read back");
  if (id.shape == IdShape::number && decoded.time) {
    require(floor_id(*decoded.layout, *decoded.time, {}).value <= id.value,
            "no ID is below the floor of its time");
  }
}

void check(std::string_view text) {
  const auto id = accepted([&] { return parse_id(text, "a.b"); });
  if (!id) return;
  require(parse_id(format_id(*id)) == *id, "the usual form is read back");
  for (const char* layout : {"twitter", "instagram", "mastodon", "sonyflake", "tidb", "all"}) {
    const IdDecoder decoder({.layout = layout, .shard_by = "range:7"});
    const auto readings = accepted([&] { return decoder.decode(*id, kNow); });
    if (!readings) continue;
    for (const DecodedId& decoded : *readings) check_reading(*id, decoded);
  }
}

}  // namespace
}  // namespace shorty::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  shorty::fuzz::check(shorty::fuzz::as_text(data, size));
  return 0;
}
