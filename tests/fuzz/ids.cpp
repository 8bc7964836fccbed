// Any text is an ID or is refused, an ID survives each way of writing it, and a scan loses no byte.

#include "shorty/ids/decoding/id_floor.h"
#include "shorty/ids/decoding/log_decoder.h"
#include "shorty/ids/decoding/pasted_id.h"
#include "shorty/service/ids/id_json.h"
#include "tests/fuzz/property.h"

namespace shorty::fuzz {
namespace {

constexpr UnixMs kNow = 1'790'470'800'000;

void check_reading(const RawId& id, const DecodedId& decoded) {
  WideNumber rest = id.value;
  for (auto part = decoded.parts.rbegin(); part != decoded.parts.rend(); ++part) {
    std::uint64_t range = 1;
    for (int i = 0; id.shape == IdShape::sharded && i < part->width; ++i) range *= 10;
    require(part->value == (range > 1 ? rest.divide(range) : rest.take_low_bits(part->width)),
            "each part is a piece of the ID");
  }
  require(rest == WideNumber{}, "the parts make up the ID");
  const IdDecoder same({{.layout = decoded.layout->name}});
  const auto back =
      accepted([&] { return parse_id(to_json(decoded, IdParts::listed), same, kNow); });
  // A spelling can happen to be a number or a word, and is then read as one.
  require(back && back->shape == id.shape ? back->value == id.value : id.shape == IdShape::spelled,
          "the JSON form is read back");
  if (id.shape != IdShape::number || !decoded.time) return;
  const auto floor = accepted([&] { return floor_id(*decoded.layout, *decoded.time); });
  require(!floor || floor->value.low <= id.value.low, "no ID is below the floor of its time");
}

void check_scan(std::string_view text, const IdDecoder& decoder) {
  std::string copy;
  LogDecoder log(
      decoder, [&](std::string_view piece) { copy += piece; },
      [](const DecodedId& decoded, std::int64_t) {
        require(!decoded.parts.empty(), "a find has parts");
      });
  log.add(text, kNow);
  log.finish(kNow);
  require(copy == text, "a scan passes on all of the text");
}

void check(std::string_view text) {
  static const std::vector<IdDecoder> decoders = [] {
    std::vector<IdDecoder> all{IdDecoder({})};
    for (const char* layout :
         {"instagram", "mastodon", "tidb", "ulid", "tid", "all", "a:3,time:50"})
      all.emplace_back(DecodeOptions{{.layout = layout}, "range:7"});
    return all;
  }();
  for (const IdDecoder& decoder : decoders) {
    check_scan(text, decoder);
    const auto id = accepted([&] { return parse_id(text, decoder, kNow, "a.b"); });
    const auto readings = id ? accepted([&] { return decoder.decode(*id, kNow); }) : std::nullopt;
    if (!readings) continue;
    for (const DecodedId& decoded : *readings) check_reading(*id, decoded);
  }
  if (const auto layout = accepted([&] { return parse_named_layout(text); })) {
    const IdDecoder decoder({{.layout = layout->name, .named_layouts = {*layout}}});
    check_scan("id=1050118621198921728", decoder);
  }
}

}  // namespace
}  // namespace shorty::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  shorty::fuzz::check(shorty::fuzz::as_text(data, size));
  return 0;
}
